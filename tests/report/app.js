// A small app that is quick to explore and to draw: a lamp that lights, and a bell that throws.
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));

const scene = new THREE.Scene();
const actions = {
  lamp: (mesh) => mesh.material.color.offsetHSL(0.3, 0, 0),
  bell: (mesh) => mesh.userData.tone.play(),
};
const things = Object.keys(actions).map((name, index) => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(0.2, 0.2, 0.2), new THREE.MeshBasicMaterial({ color: "orange" }));
  mesh.name = name;
  mesh.position.set(index - 0.5, 1.3, -1);
  return mesh;
});

const controllers = [0, 1].map((index) => renderer.xr.getController(index));
for (const controller of controllers) {
  controller.addEventListener("selectstart", () => {
    const [hit] = new THREE.Raycaster().setFromXRController(controller).intersectObjects(things);
    if (hit) actions[hit.object.name](hit.object);
  });
}
scene.add(...controllers, ...things);

const camera = new THREE.PerspectiveCamera();
renderer.setAnimationLoop(() => renderer.render(scene, camera));
