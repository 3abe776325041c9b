// Things to play with that the puzzle does not need.
import { LatheGeometry, PointLight, SphereGeometry, TorusGeometry, Vector2, DoubleSide } from "three";
import { BENCH_TOP, box, model, rod } from "./shapes.ts";
import { play } from "./sound.ts";
import type { World } from "./world.ts";

function addLantern(world: World): void {
  const [x, z] = [0.46, -1.02];
  const ribs = [0, 1, 2, 3].map((side) =>
    rod(0.005, 0.17)
      .translate(0.062, 0.11, 0)
      .rotateY((side + 0.5) * (Math.PI / 2)),
  );
  const caps = [rod(0.075, 0.03).translate(0, 0.015, 0), rod(0.085, 0.06, 0.015).translate(0, 0.22, 0)];
  const handle = new TorusGeometry(0.025, 0.004, 8, 16).translate(0, 0.27, 0);
  world.add(model("lantern", "iron", [x, BENCH_TOP, z], [...ribs, ...caps, handle]));
  const glass = world.add(model("lantern-glass", "white", [x, BENCH_TOP + 0.11, z], [rod(0.05, 0.16)]));
  glass.castShadow = false;
  const light = world.add(new PointLight(0xffb45e, 0, 3));
  light.name = "lantern-light";
  light.position.copy(glass.position);

  const button = model("button", "red", [x, BENCH_TOP + 0.015, -0.7], [rod(0.045, 0.03, 0.04)]);
  let lit = false;
  world.add(button, {
    select() {
      lit = !lit;
      light.intensity = lit ? 0.6 : 0;
      glass.material.emissive.set(lit ? 0xffa53d : 0);
      play(button.name);
    },
  });
}

function addBell(world: World): void {
  const [x, z] = [0.87, -0.88];
  const posts = [-0.15, 0.15].map((side) => box(0.035, 0.4, 0.05).translate(side, 0.2, 0));
  world.add(
    model("bell-frame", "darkWood", [x, BENCH_TOP, z], [...posts, box(0.38, 0.035, 0.06).translate(0, 0.4, 0)]),
  );
  const outline = [
    [0.1, -0.2],
    [0.078, -0.17],
    [0.062, -0.12],
    [0.055, -0.07],
    [0.038, -0.04],
    [0.01, -0.03],
    [0.01, 0],
  ];
  const body = new LatheGeometry(
    outline.map(([radius, height]) => new Vector2(radius, height)),
    28,
  );
  const bell = model(
    "ship-bell",
    "brass",
    [x, BENCH_TOP + 0.385, z],
    [body, new SphereGeometry(0.018).translate(0, -0.205, 0)],
  );
  bell.material.side = DoubleSide;
  world.add(bell, {
    select() {
      world.animate(1, (progress) => (bell.rotation.x = 0.6 * Math.sin(progress * 4 * Math.PI) * (1 - progress)));
      play(bell.name);
    },
  });
}

export function addProps(world: World): void {
  addLantern(world);
  addBell(world);
  const mug = [rod(0.04, 0.1, 0.044), new TorusGeometry(0.028, 0.008, 8, 16).translate(0.048, 0, 0)];
  world.add(model("mug", "white", [-0.27, BENCH_TOP + 0.05, -0.62], mug), { portable: true });
  world.addSolid(
    model(
      "barrel",
      "darkWood",
      [-2.2, 0.35, -1.4],
      [rod(0.26, 0.35, 0.31).translate(0, -0.175, 0), rod(0.31, 0.35, 0.26).translate(0, 0.175, 0)],
    ),
  );
  world.addSolid(model("crate", "stone", [2.2, 0.25, -1.3], [box(0.55, 0.5, 0.55)]));
}
