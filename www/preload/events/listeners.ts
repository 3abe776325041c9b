// Remembers which elements listen to which events, since the DOM does not tell.
import { before } from "../native.ts";

const types = new WeakMap<EventTarget, Set<string>>();

export function watchListeners(): void {
  before(EventTarget.prototype, "addEventListener", function (type) {
    if (!(this instanceof Element)) return;
    if (!types.has(this)) types.set(this, new Set());
    types.get(this)!.add(type);
  });
}

/** The first of these events that the element has had a listener or a handler for. */
export function listensTo(element: Element, candidates: readonly string[]): string | undefined {
  const known = types.get(element);
  const { onclick, onmousedown, onpointerdown } = element as HTMLElement;
  const handled = (onclick && "click") || (onmousedown && "mousedown") || (onpointerdown && "pointerdown");
  return candidates.find((type) => type === handled || known?.has(type));
}
