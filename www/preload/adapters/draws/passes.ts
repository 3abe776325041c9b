// Sorts a frame's draws into passes, and picks those that are the headset's view: no shadow map, mirror or flat copy.
import { mat4 } from "gl-matrix";
import { isHeadsetFramebuffer } from "../../emulator/framebuffer.ts";
import { mix } from "../../scene/hash.ts";
import { type Mesh, Meshes } from "./meshes.ts";
import { type Appearance, Program } from "./programs.ts";
import type { Linked, State } from "./state.ts";
import type { Draw } from "./tap.ts";

/** More instances than this are grass or sparks. */
const MOST_INSTANCES = 300;
const TOLERANCE = 0.002;

/** One mesh, where one draw put it. */
export interface Sighting extends Appearance {
  mesh: Mesh;
  /** To the screen at first, and then to whatever space it is taken on to. */
  matrix: mat4;
}

interface Pass {
  framebuffer: WebGLFramebuffer | null;
  viewport: number;
  isOurs: boolean;
  sightings: Sighting[];
}

const first = mat4.create();
const rowLength = (matrix: mat4, row: number) => Math.hypot(matrix[row], matrix[4 + row], matrix[8 + row]);

/** Engines may put in depths of their own, and turn or mirror the view, but they keep its angles. */
function hasAnglesOf(matrix: mat4, projection: mat4): boolean {
  const isKept = (row: number) =>
    Math.abs(rowLength(matrix, row) / rowLength(matrix, 3) / projection[5 * row] - 1) < TOLERANCE;
  return isKept(0) && isKept(1);
}

/** Takes the projection out again. What is left is right-handed, whatever the engine's world is. */
function unproject(matrix: mat4, projection: mat4): boolean {
  // Engines leave what they like in the slots of instances that they do not use.
  const isVoid = rowLength(matrix, 3) === 0 || !Number.isFinite(mat4.frob(matrix));
  for (let at = 0; at < 16; at += 4) {
    matrix[at] /= projection[0];
    matrix[at + 1] /= projection[5];
    matrix[at + 2] = -matrix[at + 3];
    matrix[at + 3] = Number(at === 12);
  }
  return !isVoid;
}

export class Passes {
  private passes: Pass[] = [];
  private meshes = new Meshes();
  private programs = new WeakMap<Linked, Program>();
  private used = new Set<Program>();

  note(state: State, draw: Draw, projection: mat4): void {
    const { program: linked, framebuffer, viewport, vertexArray } = state;
    if (!linked || viewport === 0 || draw.count === 0) return;
    const program = this.programs.get(linked) ?? this.programs.set(linked, new Program(state)).get(linked)!;
    const mesh =
      program.chain &&
      this.meshes.get(vertexArray.attribute(program.chain.position.location), vertexArray.elements, draw);
    if (!mesh) return;
    this.used.add(program);
    let pass = this.passes.find((known) => known.framebuffer === framebuffer && known.viewport === viewport);
    if (!pass) this.passes.push((pass = { framebuffer, viewport, isOurs: false, sightings: [] }));
    pass.isOurs ||= hasAnglesOf(program.place(first, state, 0, 1), projection);
    const { material, content, colour, canvas } = program.appearance(state);
    for (let instance = 0; instance < Math.min(program.countInstances(draw.instances), MOST_INSTANCES); instance++) {
      const matrix = program.place(mat4.create(), state, instance);
      if (!unproject(matrix, projection)) continue;
      pass.sightings.push({
        mesh,
        matrix,
        material: mix(material, program.tint(state, instance)),
        content,
        colour,
        canvas,
      });
    }
  }

  /** Ends a frame. Gives what the headset was shown, in the eye's space, or nothing if no pass was its own. */
  take(hasHeadMoved: boolean): Sighting[] | undefined {
    for (const program of this.used) program.endFrame(hasHeadMoved);
    this.used.clear();
    const ours = this.passes.splice(0).filter(({ isOurs }) => isOurs);
    const drawnTo = ({ framebuffer }: Pass) =>
      ours.filter((pass) => pass.framebuffer === framebuffer).flatMap((pass) => pass.sightings);
    // With post-processing the scene goes to a texture, and only a menu may go straight to the headset.
    const weight = (pass: Pass) =>
      drawnTo(pass).length * (!pass.framebuffer || isHeadsetFramebuffer(pass.framebuffer) ? 2 : 1);
    const main = ours.reduce<Pass | undefined>(
      (best, pass) => (best && weight(best) > weight(pass) ? best : pass),
      undefined,
    );
    return main && drawnTo(main);
  }
}
