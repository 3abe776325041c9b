// Finds the options of pmndrs's handles, which live in React hooks, through the hook for React's developer tools.
import type { Object3D } from "three";
import { before } from "../../native.ts";

interface Fiber {
  child: Fiber | null;
  sibling: Fiber | null;
  memoizedState: Hook | null;
}

interface Hook {
  memoizedState?: unknown;
  next?: Hook | null;
}

export interface HandleOptions {
  handle?: { current?: Object3D | null };
  translate?: unknown;
}

interface HandleStore {
  getOptions(): HandleOptions;
  getTarget(): Object3D | null | undefined;
}

export class Handles {
  private roots = new Set<{ current: Fiber }>();
  private stores = new WeakMap<Object3D, HandleStore>();
  private isStale = true;

  constructor() {
    const host = window as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: object };
    const ignore = () => {};
    // Fast Refresh, in a development server, expects all of these.
    const hook = (host.__REACT_DEVTOOLS_GLOBAL_HOOK__ ??= {
      renderers: new Map(),
      supportsFiber: true,
      inject: () => 1,
      onScheduleFiberRoot: ignore,
      onCommitFiberRoot: ignore,
      onCommitFiberUnmount: ignore,
    });
    before(hook, "onCommitFiberRoot", (_renderer, root) => {
      this.roots.add(root);
      this.isStale = true;
    });
  }

  /** The options of the handle that is bound to this object, if one is. */
  optionsOf(object: Object3D): HandleOptions | undefined {
    if (this.isStale && !this.stores.has(object)) {
      this.isStale = false;
      for (const root of this.roots) this.search(root.current);
    }
    return this.stores.get(object)?.getOptions();
  }

  private search(first: Fiber | null): void {
    for (let fiber = first; fiber; fiber = fiber.sibling) {
      for (let hook: Hook | null | undefined = fiber.memoizedState; hook; hook = hook.next) {
        // The state of `useMemo` is its value and its dependencies.
        const store: Partial<HandleStore> | undefined = Array.isArray(hook.memoizedState)
          ? hook.memoizedState[0]
          : undefined;
        if (typeof store?.getOptions !== "function" || typeof store.getTarget !== "function") continue;
        const bound = store.getOptions().handle?.current ?? store.getTarget();
        if (bound) this.stores.set(bound, store as HandleStore);
      }
      this.search(fiber.child);
    }
  }
}
