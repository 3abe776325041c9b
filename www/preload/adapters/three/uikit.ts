// pmndrs's uikit. Its components are meshes that draw nothing: instanced meshes at the root draw all their backgrounds
// and glyphs. So those are left out, and each component is reported with what is drawn for it.
import { mat4 } from "gl-matrix";
import type { Matrix4, Object3D } from "three";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { parseColour } from "../../drawing/canvas/styles.ts";
import { FLAG, type Reading } from "../../scene/adapter.ts";
import { mixNumber, mixText } from "../../scene/hash.ts";
import { opacityOf } from "../../scene/values.ts";
import type { Thing } from "./things.ts";
import { hexOfAny, mixAnyColour } from "./colours.ts";
import type { Material } from "./hashes.ts";
import { lookOfMaterials } from "./looks.ts";

interface Signal<Value> {
  peek(): Value;
}

export type Component = Thing & {
  properties: Signal<Record<string, unknown>>;
  root: Signal<{ component: Object3D }>;
  globalPanelMatrix: Signal<Matrix4 | undefined>;
  isVisible: Signal<boolean>;
  needsRenderTraversal?: Signal<boolean>;
  fontSignal?: unknown;
  _listeners?: Record<string, unknown[] | undefined>;
};

const PRESSES = ["click", "pointerdown", "pointerup"];
const matrix = new Float64Array(16);

export const isComponent = (object: Thing): object is Component =>
  (object as Component).globalPanelMatrix !== undefined;

export const isUikitText = (object: Thing): boolean => isComponent(object) && object.fontSignal !== undefined;

/** Before 1.0 the components are not in the scene, and the instances of the backgrounds are all there is to aim at. */
export function isDrawnForComponents({ geometry, parent }: Thing): boolean {
  const { instanceUVOffset, aClipping } = geometry?.attributes ?? {};
  return instanceUVOffset !== undefined || (aClipping !== undefined && parent !== null && isComponent(parent));
}

/** uikit turns `visible` off to spare the renderer a component that has no mesh of its own to draw. */
export const isSpared = (component: Component): boolean => component.needsRenderTraversal?.peek() === false;

/** `reading` has the component's shape, and its material if it has one that is drawn, as an image does. */
export function readComponent(component: Component, isShown: boolean, hasMaterial: boolean, reading: Reading): void {
  const local = component.globalPanelMatrix.peek();
  const properties = component.properties.peek();
  const { backgroundColor, borderColor } = properties;
  const isText = component.fontSignal !== undefined;
  const listens = PRESSES.some((type) => component._listeners?.[type]?.length);
  reading.flags = isShown && local && component.isVisible.peek() ? FLAG.visible | (listens ? FLAG.aimedAt : 0) : 0;
  // One that only lays out others is a group.
  if (!local || !(isText || hasMaterial || listens || isPaint(backgroundColor) || isPaint(borderColor))) {
    reading.shape = undefined;
    reading.material = reading.content = 0;
  } else {
    const hash = mixAnyColour(mixAnyColour(reading.material, backgroundColor), borderColor);
    reading.material = mixNumber(isText ? mixAnyColour(hash, properties.color) : hash, fractionOf(properties.opacity));
    if (isText) reading.content = mixText(reading.content, textOf(properties.text));
  }
  if (!local) return;
  // Its own `matrixWorld` is brought up to date only when a ray comes near.
  const root = component.root.peek().component;
  mat4.multiply(matrix, root.matrix.elements, local.elements);
  if (root.parent) mat4.multiply(matrix, root.parent.matrixWorld.elements, matrix);
  reading.matrix = matrix;
}

export function lookOfComponent(component: Component): Look {
  const { text, color, backgroundColor, opacity } = component.properties.peek();
  const isText = component.fontSignal !== undefined;
  const paint = isText ? (color ?? 0) : backgroundColor;
  if (!isPaint(paint)) return { texture: lookOfMaterials(component.material as Material).texture };
  return {
    text: isText ? textOf(text) : undefined,
    colour: hexOfAny(paint),
    opacity: opacityOf(fractionOf(opacity) * (typeof paint === "string" ? parseColour(paint).alpha : 1)),
  };
}

const isPaint = (colour: unknown) => colour != null && colour !== "transparent";

/** A number or a percentage. */
const fractionOf = (value: unknown): number =>
  typeof value === "string" ? parseFloat(value) / (value.endsWith("%") ? 100 : 1) : Number(value ?? 1);

/** A text may be a list of values and signals. */
function textOf(text: unknown): string {
  if (typeof text === "string") return text;
  if (Array.isArray(text)) return text.map(textOf).join("");
  return String(
    (text as Partial<Signal<unknown>> | undefined)?.peek?.() ?? (typeof text === "object" ? "" : (text ?? "")),
  );
}
