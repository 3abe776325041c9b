// Reads a draw by its program: the matrix that takes its vertices to the screen, and how it looks.
import { mat4 } from "gl-matrix";
import type { Drawn } from "../../drawing/canvas/sheet.ts";
import { isTime, mix, mixNumbers } from "../../scene/hash.ts";
import { type Colour, colourAt, mainColourIn } from "../../scene/values.ts";
import { type Chain, type Source, findChain } from "./chain.ts";
import { type AttributeInput, FLOATS, INTEGERS, type UniformInput } from "./inputs.ts";
import { attributesOf, hashOf, isMatrix, uniformsOf, valueOf } from "./inputs.ts";
import { type Attribute, GL, type State } from "./state.ts";

/** A value that has changed in this share of at least so many moves of the head goes by the view or by the clock. */
const AMBIENT = { share: 0.8, moves: 4 };

export interface Appearance {
  material: number;
  content: number;
  colour: Colour | undefined;
  canvas: Drawn | undefined;
}

/** A uniform that may be a part of an object's look. */
class Trait {
  isAmbient = false;
  private moves = 0;
  private changes = 0;
  /** Its first value in the last frame and in this one, and whether the former has come again. */
  private last: number | undefined;
  private first: number | undefined;
  private hasStayed = false;

  constructor(readonly input: UniformInput) {}

  note(hash: number): void {
    this.first ??= hash;
    this.hasStayed ||= hash === this.last;
  }

  endFrame(hasHeadMoved: boolean): void {
    if (hasHeadMoved && this.first !== undefined && this.last !== undefined) {
      this.changes += Number(!this.hasStayed);
      this.isAmbient = ++this.moves >= AMBIENT.moves && this.changes >= this.moves * AMBIENT.share;
    }
    [this.last, this.first, this.hasStayed] = [this.first, undefined, false];
  }
}

const link = mat4.create();

/** Where an instance's value begins among the floats of its buffer. */
const placeOf = ({ offset, stride, size, divisor }: Attribute, instance: number) =>
  (offset + Math.floor(instance / divisor) * (stride || 4 * size)) / 4;

export class Program {
  readonly chain: Chain | undefined;
  private traits: Trait[];
  private samplers: UniformInput[];
  private colour: UniformInput | undefined;
  /** The attributes that are no part of the chain. One for each instance may be its colour. */
  private others: AttributeInput[];

  constructor(state: State) {
    const { context, program } = state;
    const [uniforms, attributes] = [uniformsOf(context, program!.handle), attributesOf(context, program!.handle)];
    for (const input of uniforms.filter(({ block }) => block < 0)) input.uniform = program!.uniform(input.name);
    this.chain = findChain(state, uniforms, attributes);
    const values = uniforms.filter((input) => (FLOATS[input.type] ?? INTEGERS[input.type]) && !isMatrix(input));
    this.traits = values.filter(({ name }) => !isTime(name)).map((input) => new Trait(input));
    this.samplers = uniforms.filter(({ type }) => type === GL.SAMPLER_2D);
    const colours = values.filter(({ type }) => FLOATS[type] >= 3);
    const main = mainColourIn(colours.map(({ name }) => name));
    this.colour = colours.find(({ name }) => name === main);
    const columns = this.chain?.links.flatMap(({ source }) => (Array.isArray(source) ? source : [])) ?? [];
    this.others = attributes.filter(({ name }) => !columns.some((column) => column.name === name));
  }

  /** Instances that no matrix tells apart are seen as one. */
  countInstances(asked: number): number {
    const isEach = ({ source }: { source: Source }) =>
      Array.isArray(source) || (source.type === GL.FLOAT_MAT4 && source.size > 2);
    return this.chain!.links.some(isEach) ? asked : Math.min(asked, 1);
  }

  /** Writes the product of the chain's first `count` matrices. */
  place(out: mat4, state: State, instance: number, count = this.chain!.links.length): mat4 {
    mat4.identity(out);
    for (let index = 0; index < count; index++) {
      const { source, isTransposed } = this.chain!.links[index];
      this.read(source, state, instance);
      mat4.multiply(out, out, isTransposed ? mat4.transpose(link, link) : link);
    }
    return out;
  }

  private read(source: Source, state: State, instance: number): void {
    if (!Array.isArray(source)) {
      const { numbers, at } = valueOf(state, source);
      // An array of two is one for each eye.
      const from = at + (source.type === GL.FLOAT_MAT4 && source.size > 2 ? 16 * instance : 0);
      for (let index = 0; index < 16; index++) link[index] = numbers[from + index];
      return;
    }
    mat4.identity(link);
    source.forEach(({ location }, column) => {
      const attribute = state.vertexArray.attribute(location);
      const at = placeOf(attribute, instance);
      for (let row = 0; row < 4; row++) link[4 * column + row] = attribute.buffer?.floats[at + row] ?? NaN;
    });
  }

  appearance(state: State): Appearance {
    const seen: Appearance = { material: 0, content: 0, colour: undefined, canvas: undefined };
    for (const trait of this.traits) {
      const hash = hashOf(state, trait.input);
      trait.note(hash);
      if (!trait.isAmbient) seen.material = mix(seen.material, hash);
    }
    for (const { uniform } of this.samplers) {
      const picture = state.pictures[uniform!.values[0]];
      seen.content = mix(seen.content, picture?.hash ?? 0);
      seen.canvas ??= picture?.drawn;
    }
    const colour = this.colour && valueOf(state, this.colour);
    seen.colour = colour && colourAt(colour.numbers, colour.at);
    return seen;
  }

  /** A hash of what one instance has of its own, besides its matrix. */
  tint(state: State, instance: number): number {
    let hash = 0;
    for (const { location } of this.others) {
      const attribute = state.vertexArray.attribute(location);
      const { enabled, divisor, type, buffer, size } = attribute;
      if (!enabled || divisor === 0 || type !== GL.FLOAT || !buffer) continue;
      hash = mixNumbers(hash, buffer.floats, placeOf(attribute, instance), placeOf(attribute, instance) + size);
    }
    return hash;
  }

  endFrame(hasHeadMoved: boolean): void {
    for (const trait of this.traits) trait.endFrame(hasHeadMoved);
  }
}
