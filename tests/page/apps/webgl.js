// Boxes drawn with no engine, for raw.js. `?way=` says how their matrices reach the shader, whose names tell nothing.
/* global app */
import { mat4, vec3 } from "gl-matrix";

const query = new URLSearchParams(location.search);
const way = query.get("way");
const gl = (app.gl = document.createElement("canvas").getContext(way === "product" ? "webgl" : "webgl2"));

const WAYS = {
  product: "uniform mat4 a; void main() { gl_Position = a * vec4(p, 1.); }",
  apart: "uniform mat4 a, b, c; void main() { vec4 w = c * vec4(p, 1.); gl_Position = a * b * w; }",
  block: "layout(std140) uniform B { mat4 a; mat4 b; }; uniform mat4 c; void main() { gl_Position = a * b * c * vec4(p, 1.); }",
  instances: "uniform mat4 a, b; in mat4 m; void main() { gl_Position = a * b * m * vec4(p, 1.); }",
};
const sources =
  way === "product"
    ? [`attribute vec3 p; ${WAYS[way]}`, "precision mediump float; uniform vec4 color; void main() { gl_FragColor = color; }"]
    : [`in vec3 p; ${WAYS[way]}`, "precision mediump float; uniform vec4 color; out vec4 o; void main() { o = color; }"].map(
        (source) => `#version 300 es\n${source}`,
      );
const program = gl.createProgram();
[gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, sources[index]);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
});
gl.bindAttribLocation(program, 0, "p");
gl.bindAttribLocation(program, 1, "m");
gl.linkProgram(program);
gl.useProgram(program);

function buffer(target, data) {
  const made = gl.createBuffer();
  gl.bindBuffer(target, made);
  gl.bufferData(target, data, gl.DYNAMIC_DRAW);
  return made;
}
const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [1, 2, 4].map((bit) => (corner & bit ? 0.5 : -0.5)));
buffer(gl.ARRAY_BUFFER, Float32Array.from(corners));
gl.enableVertexAttribArray(0);
gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
buffer(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from("021123456576014154263367042246135375", Number));
if (way === "block") gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer(gl.UNIFORM_BUFFER, 128));
if (way === "instances") buffer(gl.ARRAY_BUFFER, 1024);
for (let column = 0; column < (way === "instances" ? 4 : 0); column++) {
  gl.enableVertexAttribArray(1 + column);
  gl.vertexAttribPointer(1 + column, 4, gl.FLOAT, false, 64, 16 * column);
  gl.vertexAttribDivisor(1 + column, 1);
}

const box = (at, side) => ({ at, side, colour: [1, 0, 0, 1], shown: true });
app.boxes = { cube: box([0.5, 1, -1], 0.2), wall: box([0, 2, -6], 4), behind: box([0, 1, 3], 0.4) };
const set = (name, matrix) => gl.uniformMatrix4fv(gl.getUniformLocation(program, name), false, matrix);
const modelOf = ({ at, side }) => mat4.fromRotationTranslationScale([], [0, 0, 0, 1], at, [side, side, side]);

function pass(projection, view) {
  const boxes = Object.values(app.boxes).filter(({ at, shown }) => shown && vec3.transformMat4([], at, view)[2] < 0);
  if (way === "block") gl.bufferSubData(gl.UNIFORM_BUFFER, 0, Float32Array.of(...projection, ...view));
  else if (way !== "product") (set("a", projection), set("b", view));
  if (way === "instances") {
    gl.uniform4fv(gl.getUniformLocation(program, "color"), app.boxes.cube.colour);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.from(boxes.flatMap(modelOf)));
    return gl.drawElementsInstanced(gl.TRIANGLES, 36, gl.UNSIGNED_SHORT, 0, boxes.length);
  }
  for (const each of boxes) {
    if (way === "product") set("a", mat4.multiply([], projection, mat4.multiply([], view, modelOf(each))));
    else set("c", modelOf(each));
    gl.uniform4fv(gl.getUniformLocation(program, "color"), each.colour);
    gl.drawElements(gl.TRIANGLES, 36, gl.UNSIGNED_SHORT, 0);
  }
}

const shadows = gl.createFramebuffer();
app.onFrame = () => {
  const layer = app.session.renderState.baseLayer;
  gl.bindFramebuffer(gl.FRAMEBUFFER, shadows);
  gl.viewport(0, 0, 64, 64);
  pass(mat4.ortho([], -9, 9, -9, 9, 1, 30), mat4.lookAt([], [3, 12, 1], [0, 0, 0], [0, 1, 0]));
  gl.bindFramebuffer(gl.FRAMEBUFFER, layer.framebuffer);
  for (const view of app.viewer?.views ?? []) {
    const { x, y, width, height } = layer.getViewport(view);
    gl.viewport(x, y, width, height);
    pass(view.projectionMatrix, view.transform.inverse.matrix);
  }
};
