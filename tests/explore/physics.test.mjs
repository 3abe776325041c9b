import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { activated, errors, run } from "../support/cli.mjs";
import { bundledSite } from "../support/site.mjs";

// The trigger hangs the crate from the ray by the point that was hit, so it swings and trails the hand.
const PENDULUM = `
import * as CANNON from "cannon-es";
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";

const [renderer, scene, camera] = [new THREE.WebGLRenderer(), new THREE.Scene(), new THREE.PerspectiveCamera()];
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const world = new CANNON.World({ gravity: new CANNON.Vec3(0, -9.8, 0) });
function solid(name, size, at, mass) {
  const mesh = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(...size)), { name });
  const shape = new CANNON.Box(new CANNON.Vec3(...size).scale(0.5));
  const body = new CANNON.Body({ mass, shape, position: new CANNON.Vec3(...at) });
  scene.add(mesh.translateX(at[0]).translateY(at[1]).translateZ(at[2]));
  world.addBody(body);
  return [mesh, body];
}
solid("floor", [20, 1, 20], [0, -0.5, 0], 0);
const [crate, body] = solid("crate", [SIDE, SIDE, SIDE], [0, 1, -3], 5);
const pivot = new CANNON.Body({ type: CANNON.Body.STATIC, collisionFilterMask: 0 });
world.addBody(pivot);
let hold;
for (const controller of [0, 1].map((index) => renderer.xr.getController(index))) {
  scene.add(controller);
  controller.addEventListener("selectstart", () => {
    const [hit] = new THREE.Raycaster().setFromXRController(controller).intersectObject(crate);
    if (!hit || hold) return;
    const joint = new CANNON.PointToPointConstraint(body, body.pointToLocalFrame(new CANNON.Vec3().copy(hit.point)), pivot, new CANNON.Vec3());
    hold = { controller, joint, distance: hit.distance };
    world.addConstraint(joint);
  });
  controller.addEventListener("selectend", () => {
    if (hold?.controller !== controller) return;
    world.removeConstraint(hold.joint);
    hold = undefined;
  });
}
renderer.setAnimationLoop(() => {
  if (hold) pivot.position.copy(hold.controller.localToWorld(new THREE.Vector3(0, 0, -hold.distance)));
  world.step(1 / 60);
  crate.position.copy(body.position);
  crate.quaternion.copy(body.quaternion);
  renderer.render(scene, camera);
});`;

for (const side of ["0.3", "1"]) {
  test(`a crate of ${side} m that swings from the ray on a joint passes against its own file`, async () => {
    const app = await bundledSite({ "src/main.js": PENDULUM.replaceAll("SIDE", side) });
    const first = await run(app, ["--only", "flows"]);
    assert.deepEqual([activated(first.report), errors(first.report)], [["manipulate:crate"], []]);
    const { report } = await run(app, ["--only", "flows,agents", "--scene", path.join(first.out, "scene.json")]);
    assert.deepEqual([activated(report), errors(report)], [["manipulate:crate"], []]);
  });
}
