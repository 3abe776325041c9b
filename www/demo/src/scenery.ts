// The sky, the sea and the terrace with its bench.
import * as THREE from "three";
import { BENCH_TOP, box, model, rod } from "./shapes.ts";
import type { World } from "./world.ts";

export const TERRACE_RADIUS = 3.2;
const HAZE = "#e8917a";

function painted(width: number, height: number, paint: (canvas: CanvasRenderingContext2D) => void): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paint(canvas.getContext("2d")!);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}

function addDusk(world: World): void {
  const map = painted(2, 512, (canvas) => {
    const sky = canvas.createLinearGradient(0, 0, 0, 512);
    const stops = { 0: "#141a45", 0.33: "#34357c", 0.44: "#96588f", 0.5: HAZE };
    for (const [offset, colour] of Object.entries(stops)) sky.addColorStop(Number(offset), colour);
    canvas.fillStyle = sky;
    canvas.fillRect(0, 0, 2, 512);
  });
  const material = new THREE.MeshBasicMaterial({ map, side: THREE.BackSide, fog: false, toneMapped: false });
  world.add(new THREE.Mesh(new THREE.SphereGeometry(300, 32, 32), material)).name = "sky";
  world.scene.fog = new THREE.Fog(HAZE, 20, 280);

  const sun = world.add(new THREE.DirectionalLight(0xffd2a1, 2.8));
  sun.position.set(-3, 4, 3);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.02;
  Object.assign(sun.shadow.camera, { left: -2.5, right: 2.5, top: 2.5, bottom: -2.5 });
  world.add(new THREE.HemisphereLight(0xb4b8ff, 0x5a3d4a, 1.3));
}

function addCoast(world: World): void {
  const water = new THREE.MeshBasicMaterial({ color: 0x22386e, toneMapped: false });
  const sea = world.add(new THREE.Mesh(new THREE.RingGeometry(2, 295, 48, 24).rotateX(-Math.PI / 2), water));
  sea.name = "sea";
  sea.position.y = -5;

  const peaks = [
    [22, -55, 9, 6],
    [30, -60, 7, 4],
    [-48, -80, 18, 11],
    [-70, -85, 14, 7],
    [75, -20, 16, 9],
    [-60, 40, 20, 12],
  ];
  const cones = peaks.map(([x, z, radius, height]) =>
    new THREE.ConeGeometry(radius, height, 7).translate(x, height / 2, z),
  );
  world.add(model("islands", "rock", [0, -5, 0], cones));
  world.add(
    model(
      "lighthouse",
      "white",
      [22, -1, -55],
      [rod(1.5, 11, 0.9).translate(0, 5.5, 0), rod(1.4, 0.3).translate(0, 11, 0)],
    ),
  );
  const lamp = world.add(
    model("lighthouse-lamp", "brass", [22, 10.8, -55], [rod(0.8, 1.3), rod(1.2, 1, 0).translate(0, 1.1, 0)]),
  );
  lamp.material.emissive.set(0xffd98a);
}

function addTerrace(world: World): THREE.Mesh {
  const map = painted(512, 512, (canvas) => {
    for (let plank = 0; plank < 32; plank++) {
      canvas.fillStyle = `hsl(20 22% ${36 + ((plank * 7) % 5) * 1.5}%)`;
      canvas.fillRect(plank * 16, 0, 15, 512);
    }
  });
  const boards = new THREE.CircleGeometry(TERRACE_RADIUS, 48).rotateX(-Math.PI / 2);
  const terrace = world.add(new THREE.Mesh(boards, new THREE.MeshStandardMaterial({ map, roughness: 0.9 })));
  terrace.name = "terrace";
  terrace.receiveShadow = true;

  const radius = TERRACE_RADIUS - 0.05;
  const posts = Array.from({ length: 28 }, (_, index) =>
    rod(0.025, 0.9)
      .translate(radius, 0.45, 0)
      .rotateY((index * Math.PI) / 14),
  );
  const rails = [0.5, 0.9].map((height) =>
    new THREE.TorusGeometry(radius, 0.022, 8, 56).rotateX(Math.PI / 2).translate(0, height, 0),
  );
  world.add(model("railing", "white", [0, 0, 0], [...posts, ...rails]));
  return terrace;
}

function addBench(world: World): void {
  const legs = [-1.05, 1.05].flatMap((x) =>
    [-0.27, 0.27].map((z) => box(0.08, BENCH_TOP - 0.06, 0.08).translate(x, (BENCH_TOP - 0.06) / 2, z)),
  );
  world.addSolid(
    model("bench", "wood", [0, 0, -0.85], [box(2.3, 0.06, 0.7).translate(0, BENCH_TOP - 0.03, 0), ...legs]),
  );

  const map = painted(1024, 64, (canvas) => {
    canvas.fillStyle = "#1d2547";
    canvas.fillRect(0, 0, 1024, 64);
    Object.assign(canvas, { fillStyle: "#f5d9a0", font: "bold 30px Georgia, serif", textAlign: "center" });
    canvas.fillText("Pull the lever  ·  Unlock the chest  ·  Fire the flare", 512, 43);
  });
  const sign = world.add(new THREE.Mesh(new THREE.PlaneGeometry(1.6, 0.1), new THREE.MeshBasicMaterial({ map })));
  sign.name = "sign";
  sign.position.set(0, BENCH_TOP - 0.06, -0.495);
}

/** Returns the floor that the player may teleport on. */
export function addScenery(world: World): THREE.Mesh {
  addDusk(world);
  addCoast(world);
  addBench(world);
  return addTerrace(world);
}
