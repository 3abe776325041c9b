// A troika text and a uikit panel with one button.
import { Container, Text } from "@pmndrs/uikit";
import * as THREE from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";
import { Text as TroikaText } from "troika-three-text";

const renderer = new THREE.WebGLRenderer();
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera();

const font = "/node_modules/three-r111/examples/fonts/ttf/kenpixel.ttf";
const sign = Object.assign(new TroikaText(), { name: "sign", text: "Exit", font, color: 0xffe08a, anchorX: "center" });
sign.position.set(0, 1.6, -2);
sign.sync();

const label = Object.assign(new Text({ text: "Start", color: "white" }), { name: "label" });
const button = new Container({ width: 100, height: 40, backgroundColor: "#2563eb", onClick() {} });
const panel = new Container({ width: 200, height: 40 });
panel.add(Object.assign(button, { name: "button" }).add(label));
scene.add(sign, new THREE.Group().translateY(1).add(panel));

renderer.setAnimationLoop(() => {
  panel.update(16);
  renderer.render(scene, camera);
});

window.app = {
  sign,
  write(text) {
    sign.text = text;
    label.setProperties({ text });
  },
};
