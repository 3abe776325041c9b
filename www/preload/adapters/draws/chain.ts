// Finds which matrices place a program's vertices, and in which order. Names say nothing in a minified engine, so its
// vertex shader is run in a context of our own on matrices that we know, and the product that it gives is looked for.
import { mat4 } from "gl-matrix";
import { type AttributeInput, FLOATS, INTEGERS, type UniformInput } from "./inputs.ts";
import { attributesOf, isMatrix, uniformsOf, valueOf } from "./inputs.ts";
import { type Context, GL, type State } from "./state.ts";

/** A uniform, or the attributes that hold the columns of each instance's matrix. */
export type Source = UniformInput | AttributeInput[];

export interface Chain {
  position: AttributeInput;
  /** From the projection to the matrix that meets the vertex. */
  links: { source: Source; isTransposed: boolean }[];
}

const MOST_LINKS = 4;
const TOLERANCE = 1e-3;
/** The origin, and a step along x and along y. */
const POINTS = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]);

/** As they are before anything wraps them, since our own draws must reach the GPU and go unheard. */
const METHODS = Object.entries(Object.getOwnPropertyDescriptors(GL.prototype)).filter(
  ([, { value }]) => typeof value === "function",
);

let own: Context | undefined;

function ownContext(): Context {
  if (own) return own;
  const context = new OffscreenCanvas(1, 1).getContext("webgl2");
  own = Object.fromEntries(METHODS.map(([name, { value }]) => [name, value.bind(context)])) as Context;
  own.getExtension("WEBGL_multi_draw");
  own.enable(GL.RASTERIZER_DISCARD);
  own.bindBuffer(GL.ARRAY_BUFFER, own.createBuffer());
  own.bufferData(GL.ARRAY_BUFFER, POINTS, GL.STATIC_DRAW);
  own.bindBufferBase(GL.TRANSFORM_FEEDBACK_BUFFER, 0, own.createBuffer());
  own.bufferData(GL.TRANSFORM_FEEDBACK_BUFFER, 48, GL.STREAM_READ);
  return own;
}

/** Transform feedback cannot be had with multiview, so the shader is made to draw the first eye. */
const forOneEye = (source: string) =>
  source.replace(/#extension\s+GL_OVR_multiview.*|layout\s*\(\s*num_views.*?;/g, "").replaceAll("gl_ViewID_OVR", "0u");

function link(gl: Context, source: string): WebGLProgram | undefined {
  const program = gl.createProgram();
  const version = /^\s*#version 300 es/.test(source) ? "#version 300 es\n" : "";
  const stages = { [GL.VERTEX_SHADER]: forOneEye(source), [GL.FRAGMENT_SHADER]: `${version}void main() {}` };
  for (const [type, text] of Object.entries(stages)) {
    const shader = gl.createShader(Number(type))!;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ["gl_Position"], GL.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  return gl.getProgramParameter(program, GL.LINK_STATUS) ? program : undefined;
}

/** No two of these commute. They move nothing, so that they are as good transposed, and where a shader drops w. */
function knownMatrix(seed: number): mat4 {
  const cell = (index: number) => (index % 4 === 3 || index > 11 ? 0 : Math.sin((seed + 1) * (index + 2) * 7.13) / 2);
  return Float32Array.from({ length: 16 }, (_, index) => cell(index) + Number(index % 5 === 0));
}

/** Four vectors that follow each other in one buffer, or three, for a matrix without its last row. */
function instanceMatrices(state: State, attributes: AttributeInput[]): AttributeInput[][] {
  const columns = attributes.flatMap((input) =>
    input.type === GL.FLOAT_MAT4
      ? [0, 1, 2, 3].map((column) => ({ ...input, location: input.location + column }))
      : input,
  );
  const fed = (input: AttributeInput) => state.vertexArray.attribute(input.location);
  const vectors = columns.filter((input) => fed(input).enabled && fed(input).divisor > 0 && fed(input).size === 4);
  const after = (input: AttributeInput, steps: number) =>
    vectors.find(
      (other) => fed(other).buffer === fed(input).buffer && fed(other).offset === fed(input).offset + 16 * steps,
    );
  const runs = vectors.filter((input) => !after(input, -1) && after(input, 1) && after(input, 2));
  return runs.map((first) => [0, 1, 2, 3].flatMap((steps) => after(first, steps) ?? []));
}

/** The app's vertex shader, with all but its matrices as they are at the app's draw. */
class Replica {
  private uniforms: UniformInput[];
  private attributes: AttributeInput[];
  private blocks = new Map<number, { buffer: WebGLBuffer; floats: Float32Array }>();

  constructor(
    private readonly gl: Context,
    private readonly program: WebGLProgram,
    state: State,
    originals: UniformInput[],
  ) {
    gl.useProgram(program);
    this.uniforms = uniformsOf(gl, program);
    this.attributes = attributesOf(gl, program);
    let unit = 0;
    for (const input of this.uniforms) {
      const original = originals.find(({ name }) => name === input.name);
      const { numbers, at } = original ? valueOf(state, original) : { numbers: new Float32Array(16), at: 0 };
      const [place, width] = [gl.getUniformLocation(program, input.name), FLOATS[input.type] ?? INTEGERS[input.type]];
      const value = numbers.subarray(at, at + (width ?? 9));
      if (input.block >= 0) this.block(input.block).floats.set(value.subarray(0, width ?? 0), input.offset);
      else if (FLOATS[input.type]) gl[`uniform${width as 1}fv`](place, value);
      else if (width) gl[`uniform${width as 1}iv`](place, Int32Array.from(value));
      else if (input.type === GL.FLOAT_MAT3) gl.uniformMatrix3fv(place, false, value);
      // Samplers of two types may not share a unit.
      else if (!isMatrix(input)) gl.uniform1i(place, unit++);
    }
    // These are a whole weight on the first bone, and a normal of length one.
    for (const { location, type } of this.attributes) {
      if (FLOATS[type] || type === GL.FLOAT_MAT4) gl.vertexAttrib4f(location, 1, 0, 0, 0);
      else if (INTEGERS[type]) gl.vertexAttribI4i(location, 0, 0, 0, 0);
      else gl.vertexAttribI4ui(location, 0, 0, 0, 0);
    }
  }

  set(source: Source, matrix: mat4): void {
    const { gl } = this;
    if (Array.isArray(source)) {
      return source.forEach(({ name, type }, column) => {
        const location = this.locate(name) + (type === GL.FLOAT_MAT4 ? column : 0);
        if (this.locate(name) >= 0)
          gl.vertexAttrib4fv(location, (matrix as Float32Array).subarray(4 * column, 4 * column + 4));
      });
    }
    const input = this.uniforms.find(({ name }) => name === source.name);
    if (!input) return;
    const length = input.size * (input.type === GL.FLOAT_MAT4 ? 16 : 4);
    const each = Float32Array.from({ length }, (_, index) => matrix[index % 16]);
    const place = gl.getUniformLocation(this.program, input.name);
    if (input.block >= 0) this.block(input.block).floats.set(each, input.offset);
    else if (input.type === GL.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, each);
    else gl.uniform4fv(place, each);
  }

  /** How the place on the screen follows an attribute: x and y for a step along x, and the same for one along y. */
  run({ name }: AttributeInput): number[] {
    const { gl } = this;
    const [location, out] = [this.locate(name), new Float32Array(12)];
    if (location < 0) return [0, 0, 0, 0];
    for (const [index, { buffer, floats }] of this.blocks) {
      gl.uniformBlockBinding(this.program, index, index);
      gl.bindBufferBase(GL.UNIFORM_BUFFER, index, buffer);
      gl.bufferData(GL.UNIFORM_BUFFER, floats, GL.STREAM_DRAW);
    }
    gl.vertexAttribPointer(location, 3, GL.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(location);
    gl.bufferSubData(GL.TRANSFORM_FEEDBACK_BUFFER, 0, out);
    gl.beginTransformFeedback(GL.POINTS);
    gl.drawArrays(GL.POINTS, 0, 3);
    gl.endTransformFeedback();
    gl.disableVertexAttribArray(location);
    gl.getBufferSubData(GL.TRANSFORM_FEEDBACK_BUFFER, 0, out);
    return [out[4] - out[0], out[5] - out[1], out[8] - out[0], out[9] - out[1]];
  }

  private locate(name: string): number {
    return this.attributes.find((input) => input.name === name)?.location ?? -1;
  }

  private block(index: number): { floats: Float32Array } {
    if (!this.blocks.has(index)) {
      const bytes = this.gl.getActiveUniformBlockParameter(this.program, index, GL.UNIFORM_BLOCK_DATA_SIZE);
      this.blocks.set(index, { buffer: this.gl.createBuffer(), floats: new Float32Array(bytes / 4) });
    }
    return this.blocks.get(index)!;
  }
}

const isSame = (one: number[], other: number[]) =>
  one.every((value, index) => Math.abs(value - other[index]) < TOLERANCE);

/** The order of all of `left`, each as it is or transposed, that makes `product` into what was seen. */
function arrange(left: [Source, mat4][], product: mat4, seen: number[]): Chain["links"] | undefined {
  if (left.length === 0) return isSame([product[0], product[1], product[4], product[5]], seen) ? [] : undefined;
  for (const [source, matrix] of left) {
    for (const isTransposed of [false, true]) {
      const next = mat4.multiply(mat4.create(), product, isTransposed ? mat4.transpose(mat4.create(), matrix) : matrix);
      const rest = arrange(
        left.filter(([other]) => other !== source),
        next,
        seen,
      );
      if (rest) return [{ source, isTransposed }, ...rest];
    }
  }
  return undefined;
}

/** There is none where a vertex is placed by anything but matrices, as by bones in a texture. */
export function findChain(state: State, uniforms: UniformInput[], attributes: AttributeInput[]): Chain | undefined {
  const sources = [...uniforms.filter(isMatrix), ...instanceMatrices(state, attributes)];
  const program = sources.length > 0 && link(ownContext(), state.program!.vertexSource);
  if (!program) return undefined;
  const replica = new Replica(ownContext(), program, state, uniforms);
  const known = sources.map((source, index): [Source, mat4] => [source, knownMatrix(index)]);
  for (const [source, matrix] of known) replica.set(source, matrix);
  const mayBePosition = ({ type, location }: AttributeInput) => {
    const { enabled, divisor } = state.vertexArray.attribute(location);
    return FLOATS[type] > 1 && enabled && divisor === 0;
  };
  for (const position of attributes.filter(mayBePosition)) {
    const seen = replica.run(position);
    if (isSame(seen, [0, 0, 0, 0])) continue;
    const used = known.filter(([source, matrix]) => {
      replica.set(source, knownMatrix(sources.length));
      const matters = !isSame(replica.run(position), seen);
      replica.set(source, matrix);
      return matters;
    });
    const links = used.length > 0 && used.length <= MOST_LINKS && arrange(used, mat4.create(), seen);
    if (links) return { position, links };
  }
  return undefined;
}
