/**
 * Catches objects as a constructor assigns them a property of this name, which works in a minified bundle with no
 * globals. Returns the function that removes the trap.
 */
export function trapAssignment<Target>(name: string, listener: (target: Target, value: unknown) => void): () => void {
  if (name in Object.prototype) return () => {};
  Object.defineProperty(Object.prototype, name, {
    configurable: true,
    set(this: Target, value: unknown) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      listener(this, value);
    },
  });
  return () => Reflect.deleteProperty(Object.prototype, name);
}
