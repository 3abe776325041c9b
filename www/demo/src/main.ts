// The Signal Station: pull the lever, take the key, unlock the chest and fire the flare.
import { ACESFilmicToneMapping, PerspectiveCamera, Scene, WebGLRenderer } from "three";
import { VRButton } from "three/addons/webxr/VRButton.js";
import { addPlayer } from "./player.ts";
import { addProps } from "./props.ts";
import { addPuzzle } from "./puzzle.ts";
import { addScenery } from "./scenery.ts";
import { World } from "./world.ts";

const renderer = new WebGLRenderer({ antialias: true });
renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
renderer.toneMapping = ACESFilmicToneMapping;
renderer.shadowMap.enabled = true;
renderer.xr.enabled = true;
document.body.append(renderer.domElement, VRButton.createButton(renderer));

const camera = new PerspectiveCamera(60, 1, 0.05, 400);
camera.position.set(0, 1.55, 0.8);
camera.lookAt(0, 1.2, -0.8);

const world = new World(new Scene());
const terrace = addScenery(world);
addPuzzle(world);
addProps(world);
addPlayer(world, renderer, camera, terrace);

function resize(): void {
  if (renderer.xr.isPresenting) return;
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  renderer.setSize(innerWidth, innerHeight);
}
addEventListener("resize", resize);
resize();

let previous = 0;
renderer.setAnimationLoop((time) => {
  world.update(Math.min((time - previous) / 1000, 0.1));
  previous = time;
  renderer.render(world.scene, camera);
});
