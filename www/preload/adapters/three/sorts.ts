// Tells apart the objects that are not read as plain meshes and groups.
import type { Thing } from "./things.ts";
import { isBatch } from "./batches.ts";
import { isMeshUiText } from "./mesh-ui.ts";
import { isTroikaText } from "./troika.ts";
import { isComponent } from "./uikit.ts";

/** A `group` is anything that is no mesh: lines, points and lights too. */
export type Sort = "group" | "mesh" | "batch" | "skin" | "sprite" | "troika" | "uikit" | "mesh-ui";

const sorts = new WeakMap<object, Sort>();
let lastClass: unknown;
let lastSort: Sort = "group";

/** It goes by the class, since asking every object for each mark in every frame would slow the walk. */
export function sortOf(object: Thing): Sort {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === lastClass) return lastSort;
  let sort = sorts.get(prototype);
  if (!sort) sorts.set(prototype, (sort = examine(object)));
  lastClass = prototype;
  return (lastSort = sort);
}

function examine(object: Thing): Sort {
  if (isBatch(object)) return "batch";
  if (isTroikaText(object)) return "troika";
  if (isComponent(object)) return "uikit";
  if (isMeshUiText(object)) return "mesh-ui";
  if (object.isSprite) return "sprite";
  if ("isSkinnedMesh" in object) return "skin";
  return object.isMesh ? "mesh" : "group";
}
