// A square field of `?meshes=` boxes. Every tenth changes colour when selected, and every hundredth spins.
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";

const count = Number(new URLSearchParams(location.search).get("meshes"));
const side = Math.ceil(Math.sqrt(count));
const renderer = new THREE.WebGLRenderer();
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera();

const geometry = new THREE.BoxGeometry(0.15, 0.15, 0.15);
const boxes = Array.from({ length: count }, (_, index) => {
  const box = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color: 0xff0000 }));
  box.name = `box-${index}`;
  box.position.set((index % side) * 0.5, 1, -1 - Math.floor(index / side) * 0.5);
  scene.add(box);
  return box;
});
const buttons = boxes.filter((_, index) => index % 10 === 0);
const spinners = boxes.filter((_, index) => index % 100 === 5);

for (const controller of [renderer.xr.getController(0), renderer.xr.getController(1)]) {
  scene.add(controller);
  controller.addEventListener("selectstart", () => {
    const [hit] = new THREE.Raycaster().setFromXRController(controller).intersectObjects(buttons);
    hit?.object.material.color.offsetHSL(0.13, 0, 0);
  });
}
renderer.setAnimationLoop(() => {
  for (const spinner of spinners) spinner.rotation.y += 0.02;
  renderer.render(scene, camera);
});
