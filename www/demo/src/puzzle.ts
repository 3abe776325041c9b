// The lever lifts the cage off the key, the key opens the chest, and the chest holds the flare gun.
import { MathUtils, Mesh, MeshBasicMaterial, SphereGeometry, TorusGeometry, Vector3 } from "three";
import { BENCH_TOP, box, model, rod } from "./shapes.ts";
import { play } from "./sound.ts";
import type { World } from "./world.ts";

const LEVER_THROW = 0.6;
const KEYHOLE_REACH = 0.14;

function addLever(world: World, onPulled: () => void): void {
  world.add(model("lever-base", "iron", [-0.88, BENCH_TOP + 0.025, -0.75], [box(0.12, 0.05, 0.2)]));
  const pieces = [rod(0.012, 0.26).translate(0, 0.13, 0), new SphereGeometry(0.036, 20, 14).translate(0, 0.27, 0)];
  const lever = model("lever", "red", [-0.88, BENCH_TOP + 0.04, -0.75], pieces);
  lever.rotation.x = -LEVER_THROW;
  let pulled = false;
  world.add(lever, {
    drag(hand) {
      const angle = Math.atan2(hand.z - lever.position.z, hand.y - lever.position.y);
      lever.rotation.x = MathUtils.clamp(angle, -LEVER_THROW, LEVER_THROW);
      if (pulled || lever.rotation.x < LEVER_THROW / 3) return;
      pulled = true;
      play(lever.name);
      onPulled();
    },
  });
}

/** Returns what lifts the cage. */
function addCage(world: World, x: number, z: number): () => void {
  const bars = Array.from({ length: 10 }, (_, index) =>
    rod(0.004, 0.2)
      .translate(0.11, 0.1, 0)
      .rotateY((index * Math.PI) / 5),
  );
  const hoop = new TorusGeometry(0.11, 0.007, 8, 28).rotateX(Math.PI / 2).translate(0, 0.007, 0);
  const cage = world.add(
    model("cage", "iron", [x, BENCH_TOP, z], [...bars, hoop, rod(0.12, 0.06, 0.015).translate(0, 0.23, 0)]),
  );
  return () => world.animate(0.6, (progress) => (cage.position.y = BENCH_TOP + 0.45 * progress));
}

function addFlareGun(world: World, position: Vector3): Mesh {
  const barrel = rod(0.022, 0.18, 0.027)
    .rotateX(-Math.PI / 2)
    .translate(0, 0.035, -0.04);
  const gun = model("flare-gun", "red", position.toArray(), [
    barrel,
    box(0.032, 0.1, 0.042).rotateX(-0.3).translate(0, -0.015, 0.04),
  ]);
  gun.rotation.y = Math.PI / 2;
  gun.visible = false;
  const geometry = new SphereGeometry(0.04, 12, 8);
  const material = new MeshBasicMaterial({ color: 0xffb070, toneMapped: false });

  function use(): void {
    play(gun.name);
    const flare = world.add(new Mesh(geometry, material));
    flare.name = "flare";
    gun.localToWorld(flare.position.set(0, 0.035, -0.15));
    const velocity = gun.getWorldDirection(new Vector3()).multiplyScalar(-7);
    let age = 0;
    world.everyFrame((seconds) => {
      age += seconds;
      flare.position.addScaledVector(velocity, seconds);
      flare.scale.setScalar(1 + 3 * age);
      if (age > 1.2) flare.removeFromParent();
      return !flare.parent;
    });
  }
  return world.add(gun, { portable: true, use, locked: () => !gun.visible });
}

/** Returns the lock, and what opens the chest. */
function addChest(world: World): { lock: Mesh; open: () => void } {
  const [x, z] = [0, -0.98];
  world.addSolid(model("chest", "teal", [x, BENCH_TOP + 0.08, z], [box(0.44, 0.16, 0.26)]));
  const vault = rod(0.13, 0.44)
    .rotateZ(Math.PI / 2)
    .scale(1, 0.45, 1)
    .translate(0, 0, 0.13);
  const lid = world.add(model("chest-lid", "darkWood", [x, BENCH_TOP + 0.165, z - 0.13], [vault.scale(1.02, 1, 1.02)]));
  const plate = [box(0.08, 0.09, 0.016), new TorusGeometry(0.018, 0.006, 8, 16).translate(0, 0, 0.01)];
  const lock = world.add(model("lock", "brass", [x, BENCH_TOP + 0.09, z + 0.138], plate));
  const gun = addFlareGun(world, new Vector3(x, BENCH_TOP + 0.235, z + 0.03));

  function open(): void {
    play(lock.name);
    gun.visible = true;
    world.animate(0.6, (progress) => (lid.rotation.x = -1.9 * progress));
  }
  return { lock, open };
}

export function addPuzzle(world: World): void {
  const bow = new TorusGeometry(0.028, 0.009, 10, 20).rotateY(Math.PI / 2).translate(0, 0, 0.055);
  const teeth = [-0.065, -0.04].map((z) => box(0.01, 0.028, 0.014).translate(0, -0.018, z));
  const key = model(
    "key",
    "brass",
    [-0.52, BENCH_TOP + 0.038, -0.85],
    [
      bow,
      rod(0.008, 0.11)
        .rotateX(Math.PI / 2)
        .translate(0, 0, -0.022),
      ...teeth,
    ],
  );
  key.rotation.y = -Math.PI / 2;
  const liftCage = addCage(world, key.position.x, key.position.z);
  const chest = addChest(world);

  let state: "caged" | "free" | "in the lock" = "caged";
  addLever(world, () => {
    state = "free";
    liftCage();
  });
  world.add(key, {
    portable: true,
    locked: () => state !== "free",
    place() {
      if (key.position.distanceTo(chest.lock.position) > KEYHOLE_REACH) return false;
      state = "in the lock";
      chest.lock.add(key);
      key.position.set(0, 0, 0.04);
      key.rotation.set(0, 0, Math.PI / 2);
      chest.open();
      return true;
    },
  });
}
