// WebGL state that matters only to a draw. Each call costs a message to the GPU process, so only the last value is
// kept, and passed on when something needs it.
import { type Method, before, wrap } from "../native.ts";

const STATE =
  /^(viewport|scissor|depth(Func|Mask)|colorMask|cullFace|frontFace|blend(Func|Equation)(Separate)?|clear(Color|Depth|Stencil)|lineWidth|polygonOffset)$/;
const CHANGES_VERTEX_ARRAY =
  /^(vertexAttrib(I?Pointer|Divisor)|(en|dis)ableVertexAttribArray|getVertexAttrib|(delete|is)VertexArray|deleteBuffer)/;
const TAKES_BUFFER_TARGET = /^(bindBuffer|buffer(Sub)?Data|getBuffer(Parameter|SubData))$/;
const ELEMENT_ARRAY_BUFFER = 0x8893;

let calls = 0;

/** The last call that set one piece of state. */
class Setting {
  /** When it was made, or 0 once it has been passed on. */
  order = 0;
  private method: Method<object> | undefined;
  private context: object | undefined;
  private parameters: unknown[] = [undefined, undefined, undefined, undefined];

  keep(
    method: Method<object>,
    context: object,
    first: unknown,
    second?: unknown,
    third?: unknown,
    fourth?: unknown,
  ): void {
    if (context !== this.context) this.apply();
    const { parameters } = this;
    parameters[0] = first;
    parameters[1] = second;
    parameters[2] = third;
    parameters[3] = fourth;
    this.method = method;
    this.context = context;
    this.order = ++calls;
  }

  apply(): void {
    if (this.order === 0) return;
    this.order = 0;
    this.method!.apply(this.context!, this.parameters);
  }
}

export class DeferredState {
  private settings: Setting[] = [];
  private program = this.add();
  private vertexArray = this.add();
  private capabilities = new Map<number, Setting>();
  private appliedUpTo = 0;

  installOn(prototype: object): void {
    const defer = (name: string, setting: Setting) =>
      wrap(
        prototype,
        name,
        (original) =>
          function (first, second, third, fourth) {
            setting.keep(original, this, first, second, third, fourth);
          },
      );
    const settingOf = (capability: number) =>
      this.capabilities.get(capability) ?? this.capabilities.set(capability, this.add()).get(capability)!;
    defer("useProgram", this.program);
    defer("bindVertexArray", this.vertexArray);
    for (const name of ["enable", "disable"]) {
      wrap(
        prototype,
        name,
        (original) =>
          function (capability) {
            settingOf(capability).keep(original, this, capability);
          },
      );
    }
    const { vertexArray } = this;
    for (const name of Object.keys(prototype)) {
      if (STATE.test(name)) defer(name, this.add());
      if (CHANGES_VERTEX_ARRAY.test(name)) before(prototype, name, () => vertexArray.apply());
      if (TAKES_BUFFER_TARGET.test(name))
        before(prototype, name, (target) => target === ELEMENT_ARRAY_BUFFER && vertexArray.apply());
    }
    for (const name of ["getParameter", "isEnabled", "deleteProgram", "beginTransformFeedback"]) {
      before(prototype, name, () => this.apply());
    }
  }

  applyProgram(): void {
    this.program.apply();
  }

  /** In the order they were set, since some overlap. */
  apply(): void {
    if (this.appliedUpTo === calls) return;
    this.appliedUpTo = calls;
    const pending = this.settings.filter(({ order }) => order > 0);
    for (const setting of pending.sort((one, other) => one.order - other.order)) setting.apply();
  }

  private add(): Setting {
    const setting = new Setting();
    this.settings.push(setting);
    return setting;
  }
}
