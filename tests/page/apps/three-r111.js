// A box on a three.js from before `renderer.xr`, `getReferenceSpace` and geometry in buffers.
import * as THREE from "three-r111";

const renderer = new THREE.WebGLRenderer();
renderer.vr.enabled = true;
const button = Object.assign(document.createElement("button"), { textContent: "Enter VR" });
button.onclick = async () =>
  renderer.vr.setSession(await navigator.xr.requestSession("immersive-vr", { optionalFeatures: ["local-floor"] }));
document.body.append(button, renderer.domElement);

const camera = new THREE.PerspectiveCamera();
const cube = new THREE.Mesh(new THREE.BoxGeometry(0.2, 0.2, 0.2), new THREE.MeshBasicMaterial({ color: "#881122" }));
const scene = new THREE.Scene().add(Object.assign(cube, { name: "cube" }), new THREE.Group().translateZ(2).add(camera));
renderer.setAnimationLoop(() => renderer.render(scene, camera));

window.app = {
  grow: () => cube.geometry.scale(2, 2, 2),
  cutOut(alphaTest) {
    const alphaMap = new THREE.CanvasTexture(document.createElement("canvas"));
    Object.assign(cube.material, { alphaMap, alphaTest });
  },
};
