// The trigger selects, fires or teleports. The grip button picks up and drags.
import * as THREE from "three";
import { TERRACE_RADIUS } from "./scenery.ts";
import { model, rod } from "./shapes.ts";
import type { World } from "./world.ts";

const GRAB_REACH = 0.08;
const ELBOW_ROOM = 0.2;
const DOWN = new THREE.Vector3(0, -1, 0);

const raycaster = new THREE.Raycaster();
const boundsOf = (object: THREE.Object3D) => new THREE.Box3().setFromObject(object);
const positionOf = (object: THREE.Object3D) => object.getWorldPosition(new THREE.Vector3());

export function addPlayer(world: World, renderer: THREE.WebGLRenderer, camera: THREE.Camera, floor: THREE.Mesh): void {
  const rig = world.add(new THREE.Group().add(camera));
  rig.name = "player";
  const held = new Map<THREE.Object3D, THREE.Object3D>();
  const isHeld = (object: THREE.Object3D) => [...held.values()].includes(object);
  const usable = () => [...world.behaviours].filter(([, { locked }]) => !locked?.()).map(([object]) => object);

  function teleport(point: THREE.Vector3): void {
    const blocks = (solid: THREE.Object3D) => boundsOf(solid).expandByScalar(ELBOW_ROOM).containsPoint(point);
    if (point.length() > TERRACE_RADIUS - ELBOW_ROOM || world.solids.some(blocks)) return;
    rig.position.add(point.sub(positionOf(camera)).setY(0));
  }

  function select(controller: THREE.XRTargetRaySpace): void {
    const item = held.get(controller);
    if (item) return world.behaviours.get(item)?.use?.();
    raycaster.setFromXRController(controller);
    const [hit] = raycaster.intersectObjects([...usable(), ...world.solids, floor], false);
    if (hit?.object === floor) teleport(hit.point);
    else if (hit) world.behaviours.get(hit.object)?.select?.();
  }

  function grab(controller: THREE.Object3D): void {
    const hand = positionOf(controller);
    const distance = (object: THREE.Object3D) => boundsOf(object).distanceToPoint(hand);
    const [item] = usable()
      .filter((object) => world.behaviours.get(object)?.portable || world.behaviours.get(object)?.drag)
      .filter((object) => distance(object) < GRAB_REACH && !isHeld(object))
      .sort((one, other) => distance(one) - distance(other));
    if (!item || held.has(controller)) return;
    held.set(controller, item);
    if (world.behaviours.get(item)?.portable) controller.attach(item);
  }

  function drop(item: THREE.Object3D): void {
    raycaster.set(item.position.clone().setY(item.position.y + 0.25), DOWN);
    const [support] = raycaster.intersectObjects([...world.solids, floor], false);
    const restingHeight = (support?.point.y ?? 0) + item.position.y - boundsOf(item).min.y;
    let speed = 0;
    world.everyFrame((seconds) => {
      if (item.parent !== world.scene) return true;
      speed += 9.8 * seconds;
      item.position.y = Math.max(item.position.y - speed * seconds, restingHeight);
      return item.position.y === restingHeight;
    });
  }

  function release(controller: THREE.Object3D): void {
    const item = held.get(controller);
    held.delete(controller);
    const behaviour = item && world.behaviours.get(item);
    if (!item || !behaviour?.portable) return;
    world.scene.attach(item);
    if (!behaviour.place?.()) drop(item);
  }

  for (const index of [0, 1]) {
    const controller = renderer.xr.getController(index);
    const ray = new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(), new THREE.Vector3(0, 0, -2)]);
    controller.add(new THREE.Line(ray, new THREE.LineBasicMaterial({ transparent: true, opacity: 0.5 })));
    controller.add(model("controller", "white", [0, 0, 0.05], [rod(0.018, 0.1, 0.012).rotateX(-Math.PI / 2)]));
    controller.addEventListener("selectstart", () => select(controller));
    controller.addEventListener("squeezestart", () => grab(controller));
    controller.addEventListener("squeezeend", () => release(controller));
    controller.addEventListener("disconnected", () => release(controller));
    rig.add(controller);
  }
  world.everyFrame(() => {
    for (const [controller, item] of held) world.behaviours.get(item)?.drag?.(positionOf(controller));
  });
}
