// Keeps an episode's writes from the developer's own storage.
import { defineGetter, wrap } from "../preload/native.ts";

/**
 * Gives this frame a copy of `localStorage`, which goes with it. Every tab of the origin shares the real one, so to
 * put that back afterwards would undo whatever they had saved meanwhile.
 */
export function copyLocalStorage(): void {
  const items = new Map<string, string>(Object.entries(localStorage));
  const methods = {
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => void items.set(String(key), String(value)),
    removeItem: (key: unknown) => void items.delete(String(key)),
    clear: () => items.clear(),
    key: (index: number) => [...items.keys()][index] ?? null,
  };
  const isItem = (key: string | symbol): key is string => typeof key === "string" && items.has(key);
  const copy: Storage = new Proxy(Object.create(Storage.prototype), {
    get: (base, key) => (key === "length" ? items.size : key in base || !isItem(key) ? base[key] : items.get(key)),
    set: (_base, key, value) => (methods.setItem(key, value), true),
    has: (base, key) => isItem(key) || key in base,
    deleteProperty: (_base, key) => (methods.removeItem(key), true),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_base, key) =>
      isItem(key) ? { value: items.get(key), writable: true, enumerable: true, configurable: true } : undefined,
  });
  for (const [name, method] of Object.entries(methods)) {
    wrap(
      Storage.prototype,
      name,
      (original) =>
        function (...parameters) {
          return Reflect.apply(this === copy ? method : original, this, parameters);
        },
    );
  }
  defineGetter(window, "localStorage", () => copy);
}

/** Returns what puts `sessionStorage` back. It is this tab's alone. */
export function rememberSessionStorage(): () => void {
  const items = Object.entries(sessionStorage);
  return () => {
    sessionStorage.clear();
    for (const [key, value] of items) sessionStorage.setItem(key, value);
  };
}
