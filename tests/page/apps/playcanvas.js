import * as pc from "playcanvas";

// As in the versions that have no hook for developer tools.
if (location.search === "?no-hook") delete globalThis[Symbol.for("playcanvas.inspector")];

const canvas = Object.assign(document.createElement("canvas"), { id: "application" });
const button = Object.assign(document.createElement("button"), { textContent: "Start" });
document.body.append(button, canvas);
const application = new pc.Application(canvas);
const device = application.graphicsDevice;

function add(name, position, parent = application.root) {
  const entity = new pc.Entity(name);
  entity.setLocalPosition(...position);
  parent.addChild(entity);
  return entity;
}
const mesh = pc.Mesh.fromGeometry(device, new pc.BoxGeometry({ halfExtents: new pc.Vec3(0.1, 0.1, 0.1) }));
function box(...placement) {
  const entity = add(...placement);
  const material = new pc.StandardMaterial();
  material.emissive.fromString("#ff0000");
  entity.addComponent("render", { meshInstances: [new pc.MeshInstance(mesh, material)] });
  return entity;
}

const camera = add("camera", [0, 1.6, 0], add("rig", [1, 0, 2]));
camera.addComponent("camera");
const cube = box("cube", [0.5, 1, -1]);
const [{ material }] = cube.render.meshInstances;
const paper = document.createElement("canvas");
material.diffuseMap = new pc.Texture(device);
material.diffuseMap.setSource(paper);
box("book", [0, 0.5, 0], add("shelf", [-1, 1, -1]));
box("ghost", [0, 1, -2]).enabled = false;
const data = Float32Array.from([0, 1, 2].flatMap((x) => [...new pc.Mat4().setTranslate(x, 0, 0).data]));
const matrices = new pc.VertexBuffer(device, pc.VertexFormat.getDefaultInstancingFormat(device), 3, { data });
box("bricks", [0, 2, -3]).render.meshInstances[0].setInstancing(matrices);

button.onclick = () => camera.camera.startXr(pc.XRTYPE_VR, pc.XRSPACE_LOCALFLOOR);
application.start();

window.app = {
  move: (x) => cube.setLocalPosition(x, 1, -1),
  paint(hex) {
    material.emissive.fromString(hex);
    material.update();
  },
  show: (visible) => (cube.enabled = visible),
  attach: (attached) => application.root[attached ? "addChild" : "removeChild"](cube),
  fade: (opacity) => Object.assign(material, { opacity, blendType: pc.BLEND_NORMAL }).update(),
  pen: () => paper.getContext("2d"),
  redraw: () => material.diffuseMap.upload(),
  head: () => camera.getPosition().toArray(),
};
