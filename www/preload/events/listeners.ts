// Remembers who listens to which events, since the DOM does not tell.
import { before } from "../native.ts";

/** By target and type. A type stays when its last listener has gone. */
const listeners = new WeakMap<EventTarget, Map<string, Set<unknown>>>();

export function watchListeners(): void {
  before(EventTarget.prototype, "addEventListener", function (type, listener, options) {
    const target = this ?? window;
    const types = listeners.get(target) ?? listeners.set(target, new Map()).get(target)!;
    const known = types.get(type) ?? types.set(type, new Set()).get(type)!;
    // These go with no call to say so.
    if (!options?.once && !options?.signal) known.add(listener);
  });
  before(EventTarget.prototype, "removeEventListener", function (type, listener) {
    listeners
      .get(this ?? window)
      ?.get(type)
      ?.delete(listener);
  });
}

/** The first of these events that the element has had a listener or a handler for. */
export function listensTo(element: Element, candidates: readonly string[]): string | undefined {
  const known = listeners.get(element);
  const { onclick, onmousedown, onpointerdown } = element as HTMLElement;
  const handled = (onclick && "click") || (onmousedown && "mousedown") || (onpointerdown && "pointerdown");
  return candidates.find((type) => type === handled || known?.has(type));
}

/** On what lasts as long as the page, and on the session. Others go when their target is collected. */
export function countListeners(session: EventTarget | undefined): number {
  const targets = [window, document, navigator.xr, session, ...document.querySelectorAll("*")];
  const sets = targets.flatMap((target) => [...((target && listeners.get(target))?.values() ?? [])]);
  return sets.reduce((sum, set) => sum + set.size, 0);
}
