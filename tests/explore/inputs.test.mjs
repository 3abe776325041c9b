import assert from "node:assert/strict";
import { test } from "node:test";
import { activated, run } from "../support/cli.mjs";
import { bundledSite, site } from "../support/site.mjs";

const FLOWS = ["--only", "flows"];

const MUSEUM = `<!doctype html>
<script src="/node_modules/aframe/dist/aframe-master.min.js"></script>
<a-scene>
  <a-entity id="rig"><a-camera><a-cursor fuse="true" raycaster="objects: .spot"></a-cursor></a-camera></a-entity>
  <a-box id="lamp" class="spot" position="1 1.5 -3" scale="0.3 0.3 0.3"></a-box>
  <a-circle id="pad" class="spot" position="-3 0.02 1" rotation="-90 0 0" radius="0.4"></a-circle>
</a-scene>
<script>
  lamp.addEventListener("click", () => lamp.getObject3D("mesh").material.color.setHSL(Math.random(), 1, 0.5));
  pad.addEventListener("click", () => rig.object3D.position.set(-3, 0, 1));
</script>`;

const BOARD = `
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";

const [renderer, scene, camera] = [new THREE.WebGLRenderer(), new THREE.Scene(), new THREE.PerspectiveCamera()];
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer, { optionalFeatures: ["hand-tracking"] }));
const box = (name, size, x) => {
  const mesh = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(...size)), { name });
  scene.add(mesh.translateX(x).translateY(1).translateZ(-0.5));
  return mesh;
};
const [pawn, square] = [box("pawn", [0.04, 0.06, 0.04], -0.3), box("square", [0.08, 0.004, 0.08], 0.3)];
const hand = renderer.xr.getHand(1);
scene.add(hand);
hand.addEventListener("pinchstart", () => {
  const tip = hand.joints["index-finger-tip"];
  if (tip.position.distanceTo(pawn.position) < 0.04) tip.attach(pawn);
});
hand.addEventListener("pinchend", () => {
  scene.attach(pawn);
  if (pawn.position.distanceTo(square.position) < 0.08) pawn.position.set(0.3, 1.03, -0.5);
});
renderer.setAnimationLoop(() => renderer.render(scene, camera));`;

const COURTYARD = `
import { Engine, FreeCamera, MeshBuilder, Scene, Vector3 } from "@babylonjs/core";

const scene = new Scene(new Engine(document.body.appendChild(document.createElement("canvas"))));
new FreeCamera("camera", new Vector3(0, 1.6, 0), scene);
await scene.createDefaultXRExperienceAsync({
  floorMeshes: [MeshBuilder.CreateGround("ground", { width: 14, height: 14 })],
  teleportationOptions: { snapPointsOnly: true, snapPositions: [new Vector3(5.5, 0, 3)] },
  inputOptions: { doNotLoadControllerMeshes: true, disableOnlineControllerRepository: true },
  disableNearInteraction: true,
  disableHandTracking: true,
});
scene.getEngine().runRenderLoop(() => scene.render());`;

test("teleports where only snap points allow it", async () => {
  const { status, report } = await run(await bundledSite({ "src/main.js": COURTYARD }));
  assert.deepEqual([status, report.findings], [0, []]);
  assert.ok(activated(report).includes("teleport:ground"));
});

test("turns to gaze when controllers find nothing, and takes a clickable pad for a teleport alone", async () => {
  const { report } = await run(site({ "index.html": MUSEUM }), FLOWS);
  assert.deepEqual([activated(report), report.findings], [["select:lamp", "teleport:pad"], []]);
});

test("turns to hands, and sets down what a fingertip holds where it is wanted", async () => {
  const { report } = await run(await bundledSite({ "src/main.js": BOARD }), FLOWS);
  assert.deepEqual(activated(report), ["manipulate:pawn", "socket:pawn>square"]);
});
