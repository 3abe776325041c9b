// three.js's WebGPURenderer, which draws a session with WebGL, and a material whose colour is a TSL uniform.
import { VRButton } from "three/addons/webxr/VRButton.js";
import { uniform } from "three/tsl";
import * as THREE from "three/webgpu";

const renderer = new THREE.WebGPURenderer({ forceWebGL: true });
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const tint = uniform(new THREE.Color("red"));
const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicNodeMaterial({ colorNode: tint.mul(0.5) }));
const scene = new THREE.Scene().add(Object.assign(cube, { name: "cube" }).translateZ(-3));
const camera = new THREE.PerspectiveCamera();
renderer.setAnimationLoop(() => renderer.render(scene, camera));
window.app = { paint: (colour) => tint.value.set(colour) };
