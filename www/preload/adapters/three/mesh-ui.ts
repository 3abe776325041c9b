// three-mesh-ui's text. It makes a new mesh whenever it is laid out, so the component stands for that mesh.
import type { Thing } from "./things.ts";

export type MeshUiText = Thing & { isText: true; content?: unknown; textContent?: Thing };

export const isMeshUiText = (object: Thing): object is MeshUiText =>
  (object as Partial<MeshUiText>).isText === true && "isUI" in object;

/** There is none until its font has loaded, or while it is empty. */
export const meshOfText = (text: MeshUiText): Thing | undefined =>
  text.textContent?.parent === text ? text.textContent : undefined;
