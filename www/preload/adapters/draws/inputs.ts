// The uniforms and attributes of a program, whatever they are called, and their values at a draw.
import { mixNumbers } from "../../scene/hash.ts";
import { type Context, GL, type State, type Uniform } from "./state.ts";

export interface UniformInput {
  /** Without an array's index. */
  name: string;
  type: number;
  /** The length of an array, or 1. */
  size: number;
  /** The index of its uniform block, or -1, and where it begins there, in floats. */
  block: number;
  offset: number;
  /** Its value in the app's context, unless it is in a block. */
  uniform?: Uniform;
}

export interface AttributeInput {
  name: string;
  type: number;
  location: number;
}

/** How many numbers a value of each type of float has. */
export const FLOATS: Record<number, number> = {
  [GL.FLOAT]: 1,
  [GL.FLOAT_VEC2]: 2,
  [GL.FLOAT_VEC3]: 3,
  [GL.FLOAT_VEC4]: 4,
};
export const INTEGERS: Record<number, number> = {
  [GL.INT]: 1,
  [GL.BOOL]: 1,
  [GL.INT_VEC2]: 2,
  [GL.INT_VEC3]: 3,
  [GL.INT_VEC4]: 4,
};

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

export function uniformsOf(gl: Context, program: WebGLProgram): UniformInput[] {
  const indices = upTo(gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS));
  // WebGL 1 has no blocks.
  const ask = (what: number): number[] => gl.getActiveUniforms?.(program, indices, what) ?? [];
  const [blocks, offsets] = [ask(GL.UNIFORM_BLOCK_INDEX), ask(GL.UNIFORM_OFFSET)];
  return indices.map((index) => {
    const { name, type, size } = gl.getActiveUniform(program, index)!;
    return { name: name.replace(/\[0\]$/, ""), type, size, block: blocks[index] ?? -1, offset: offsets[index] / 4 };
  });
}

export function attributesOf(gl: Context, program: WebGLProgram): AttributeInput[] {
  const all = upTo(gl.getProgramParameter(program, GL.ACTIVE_ATTRIBUTES)).map((index) => {
    const { name, type } = gl.getActiveAttrib(program, index)!;
    return { name, type, location: gl.getAttribLocation(program, name) };
  });
  return all.filter(({ location }) => location >= 0);
}

/** Unity sends a matrix as an array of four vectors. */
export const isMatrix = ({ type, size }: UniformInput): boolean =>
  type === GL.FLOAT_MAT4 || (type === GL.FLOAT_VEC4 && size % 4 === 0);

/** The numbers that a uniform's value begins at `at` in. It is good until the next call. */
const found: { numbers: Float32Array; at: number } = { numbers: new Float32Array(0), at: 0 };
const NOTHING = new Float32Array(0);

export function valueOf(state: State, input: UniformInput): typeof found {
  const range = input.block < 0 ? undefined : state.blocks[state.program!.bindings[input.block] ?? 0];
  found.numbers = input.uniform?.values ?? range?.buffer?.floats ?? NOTHING;
  found.at = range ? range.offset / 4 + input.offset : 0;
  return found;
}

export function hashOf(state: State, input: UniformInput): number {
  if (input.uniform) return input.uniform.hash;
  const { numbers, at } = valueOf(state, input);
  return mixNumbers(0, numbers, at, at + (FLOATS[input.type] ?? 1));
}
