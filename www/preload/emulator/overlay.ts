// An AR session's DOM overlay, shown as a small screen above the player's line of sight and pressed with the ray.
import { mat4, vec3 } from "gl-matrix";
import { findControls, press } from "../entering/buttons.ts";

/** The middle of the screen in the head's space, nearer than any hand that is held out, and its width. */
const MIDDLE = vec3.fromValues(0, 0.17, -0.3);
const WIDTH_METRES = 0.24;

export interface Control {
  element: Element;
  /** From a square of side one to the head's space. */
  matrix: mat4;
}

const scratch = mat4.create();

export class Overlay {
  readonly matrix = mat4.fromTranslation(mat4.create(), MIDDLE);
  private shown: { controls: Control[]; text: string } | undefined;
  private changes = new MutationObserver(() => (this.shown = undefined));
  private pressed: Element | undefined;

  constructor(readonly root: Element) {
    // A class on the body may be what shows a button.
    this.changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }

  get contents(): { controls: Control[]; text: string } {
    if (this.changes.takeRecords().length > 0) this.shown = undefined;
    const text = () => (this.root as HTMLElement).innerText ?? "";
    return (this.shown ??= { controls: findControls(this.root).map((element) => this.place(element)), text: text() });
  }

  private place(element: Element): Control {
    const [{ x, y, width, height }, scale] = [element.getBoundingClientRect(), WIDTH_METRES / innerWidth];
    const at = [x + width / 2 - innerWidth / 2, innerHeight / 2 - y - height / 2, 0].map((pixels) => pixels * scale);
    const matrix = mat4.translate(mat4.create(), this.matrix, at as vec3);
    return { element, matrix: mat4.scale(matrix, matrix, [width * scale, height * scale, 1]) };
  }

  /** A press begins along a ray, in the head's space. Says whether the app keeps it from its session. */
  begin(ray: mat4): boolean {
    const isMet = ({ matrix }: Control) => {
      mat4.multiply(scratch, mat4.invert(scratch, matrix)!, ray);
      const distance = scratch[14] / scratch[10];
      return distance > 0 && [0, 1].every((axis) => Math.abs(scratch[12 + axis] - scratch[8 + axis] * distance) <= 0.5);
    };
    this.pressed = this.contents.controls.findLast(isMet)?.element;
    const event = new Event("beforexrselect", { bubbles: true, cancelable: true, composed: true });
    return this.pressed !== undefined && !this.pressed.dispatchEvent(event);
  }

  end(completes: boolean): void {
    if (completes && this.pressed) press(this.pressed);
    this.pressed = undefined;
  }

  close(): void {
    this.changes.disconnect();
  }
}
