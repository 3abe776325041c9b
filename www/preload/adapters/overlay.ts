// Adds the buttons and the words of a DOM overlay to the scene of any adapter.
import { mat4 } from "gl-matrix";
import type { Emulator } from "../emulator/index.ts";
import { labelOf } from "../entering/buttons.ts";
import { type Adapter, FLAG, IDENTITY, type Report, newReading } from "../scene/adapter.ts";
import { mixText } from "../scene/hash.ts";
import { measure } from "../scene/shapes.ts";

const SQUARE = {
  positions: Float32Array.of(-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
};

export function withOverlay(adapter: Adapter, emulator: Emulator): Adapter {
  const [shape, head, reading] = [measure(() => SQUARE), mat4.create(), { ...newReading(), matrix: mat4.create() }];
  const isRoot = (element: Element) => element === emulator.overlay?.root;
  const walk = (report: Report<object>) => {
    adapter.walk(report);
    const { overlay } = emulator;
    if (!overlay) return;
    emulator.referenceFromTracking(head, adapter.referenceSpace?.());
    mat4.multiply(
      head,
      (adapter.worldFromReference() ?? IDENTITY) as mat4,
      mat4.multiply(head, head, emulator.trackingFromHead),
    );
    const { controls, text } = overlay.contents;
    mat4.multiply(reading.matrix, head, overlay.matrix);
    const screen = report(
      overlay.root,
      0,
      Object.assign(reading, { flags: FLAG.visible, shape: undefined, content: mixText(1, text) }),
    );
    for (const { element, matrix } of controls) {
      mat4.multiply(reading.matrix, head, matrix);
      report(element, screen, Object.assign(reading, { shape, content: mixText(1, labelOf(element)) }));
    }
  };
  const own: Partial<Adapter> = {
    walk,
    describe(node) {
      if (!(node instanceof Element)) return adapter.describe(node);
      if (isRoot(node)) return { name: "overlay", kind: "group", declares: [] };
      return { name: node.id, kind: "button", declares: [{ role: "listener", by: "DOM overlay" }] };
    },
    look: (node) => (node instanceof Element ? { text: labelOf(node) } : adapter.look(node)),
    isAvatar: (node) => !(node instanceof Element) && adapter.isAvatar(node),
  };
  // All else is the adapter's own, and must be called on it.
  return new Proxy(adapter, {
    get(target, key: keyof Adapter) {
      const value = own[key] ?? target[key];
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}
