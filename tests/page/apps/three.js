import * as THREE from "three";
import { XRButton } from "three/addons/webxr/XRButton.js";

const renderer = new THREE.WebGLRenderer();
renderer.xr.enabled = true;
document.body.append(renderer.domElement, XRButton.createButton(renderer, { optionalFeatures: ["depth-sensing"] }));
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera();
const controllers = [0, 1].map((index) => renderer.xr.getController(index));

function add(parent, object, name, position) {
  parent.add(Object.assign(object, { name }));
  object.position.set(...position);
  return object;
}
const geometry = new THREE.BoxGeometry(0.2, 0.2, 0.2);
const box = () => new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color: "#ff0000" }));

add(scene, new THREE.Group().add(camera, ...controllers), "rig", [1, 0, 2]);
const cube = add(scene, box(), "cube", [0.5, 1, -1]);
cube.material.map = new THREE.CanvasTexture(document.createElement("canvas"));
add(add(scene, new THREE.Group(), "shelf", [-1, 1, -1]), box(), "book", [0, 0.5, 0]);
add(scene, box(), "ghost", [0, 1, -2]).visible = false;
const bricks = add(scene, new THREE.InstancedMesh(geometry, new THREE.MeshBasicMaterial(), 3), "bricks", [0, 2, -3]);
for (const x of [0, 1, 2]) bricks.setMatrixAt(x, new THREE.Matrix4().makeTranslation(x, 0, 0));
renderer.setAnimationLoop(() => renderer.render(scene, camera));

window.app = {
  THREE,
  scene,
  controllers,
  move: (x) => (cube.position.x = x),
  paint: (hex) => cube.material.color.set(hex),
  show: (visible) => (cube.visible = visible),
  attach: (attached) => (attached ? scene.add(cube) : scene.remove(cube)),
  fade: (opacity) => Object.assign(cube.material, { opacity, transparent: true }),
  pen: () => cube.material.map.image.getContext("2d"),
  redraw: () => (cube.material.map.needsUpdate = true),
  head: () => camera.getWorldPosition(new THREE.Vector3()).toArray(),
};
