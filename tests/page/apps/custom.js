// The raw WebGL app with an adapter of its own.
const { app } = window;
const at = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const size = [0.2, 0.2, 0.2];
const cube = { x: 0.5, colour: "#ff0000", visible: true, attached: true, drawings: 0 };

window.ghosthandAdapter = {
  name: "home-made",
  rig: () => at(1, 0, 2),
  *objects() {
    const { x, colour, visible, attached, drawings, opacity, text } = cube;
    if (attached)
      yield {
        key: cube,
        name: "cube",
        matrix: at(x, 1, -1),
        size,
        visible,
        look: drawings,
        colour,
        opacity,
        text,
        role: "manipulate",
      };
    yield { key: "shelf", name: "shelf", matrix: at(-1, 1, -1) };
    yield { key: "book", name: "book", parent: "shelf", matrix: at(-1, 1.5, -1), size, role: "select" };
    yield { key: "ghost", name: "ghost", matrix: at(0, 1, -2), size, visible: false };
    yield { key: "bricks", name: "bricks", matrix: at(0, 2, -3) };
    for (const brick of [0, 1, 2]) yield { key: brick, parent: "bricks", matrix: at(brick, 2, -3), size };
  },
};

Object.assign(app, {
  move: (x) => (cube.x = x),
  paint: (hex) => (cube.colour = hex),
  show: (visible) => (cube.visible = visible),
  attach: (attached) => (cube.attached = attached),
  fade: (opacity) => (cube.opacity = opacity),
  write: (text) => (cube.text = text),
  redraw: () => cube.drawings++,
  head: () => [1, 0, 2].map((rig, axis) => rig + app.viewer.transform.matrix[12 + axis]),
});
