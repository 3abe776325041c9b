import {
  ActionManager,
  Color3,
  DoNothingAction,
  DynamicTexture,
  Engine,
  FreeCamera,
  Matrix,
  MeshBuilder,
  Scene,
  SixDofDragBehavior,
  StandardMaterial,
  TransformNode,
  Vector3,
  WebXRFeatureName,
} from "@babylonjs/core";

const engine = new Engine(document.body.appendChild(document.createElement("canvas")));
const scene = new Scene(engine);
scene.useRightHandedSystem = location.search === "?right-handed";
// The player starts under this camera, facing as it does.
const start = new FreeCamera("camera", new Vector3(1, 1.6, 2), scene);

function box(name, position, parent = null) {
  const mesh = MeshBuilder.CreateBox(name, { size: 0.2 });
  mesh.material = Object.assign(new StandardMaterial(name), { emissiveColor: Color3.Red() });
  return Object.assign(mesh, { parent, position: new Vector3(...position) });
}
const cube = box("cube", [0.5, 1, -1]);
cube.material.diffuseTexture = new DynamicTexture("paper", 128);
cube.material.diffuseTexture.update();
cube.addBehavior(new SixDofDragBehavior());
const shelf = Object.assign(new TransformNode("shelf"), { position: new Vector3(-1, 1, -1) });
const book = box("book", [0, 0.5, 0], shelf);
book.actionManager = new ActionManager();
book.actionManager.registerAction(new DoNothingAction(ActionManager.OnPickTrigger));
box("ghost", [0, 1, -2]).isVisible = false;
if (location.search === "?collider") Object.assign(box("pad", [0, 1, -1]), { visibility: 0, isNearPickable: true });
box("bricks", [0, 2, -3]).thinInstanceAdd([0, 1, 2].map((x) => Matrix.Translation(x, 0, 0)));

scene.activeCamera = start;
const xr = await scene.createDefaultXRExperienceAsync({
  inputOptions: { customControllersRepositoryURL: "/node_modules/@webxr-input-profiles/assets/dist" },
  nearInteractionOptions: { motionControllerOrbMaterial: new StandardMaterial("orb") },
  handSupportOptions: { handMeshes: { disableDefaultMeshes: true } },
});
if (location.search === "?layers") xr.baseExperience.featuresManager.enableFeature(WebXRFeatureName.LAYERS, "latest");
engine.runRenderLoop(() => scene.render());

window.app = {
  move: (x) => (cube.position.x = x),
  paint: (hex) => (cube.material.emissiveColor = Color3.FromHexString(hex)),
  show: (visible) => cube.setEnabled(visible),
  attach: (attached) => (attached ? scene.addMesh(cube) : scene.removeMesh(cube)),
  fade: (opacity) => (cube.material.alpha = opacity),
  pen: () => cube.material.diffuseTexture.getContext(),
  redraw: () => cube.material.diffuseTexture.update(),
  head: () => xr.baseExperience.camera.globalPosition.asArray(),
};
