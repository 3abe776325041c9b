// The browser's own functions, kept before the virtual clock replaces them, and the means to wrap one.

export const native = {
  now: performance.now.bind(performance),
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clearInterval: window.clearInterval.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  addEventListener: EventTarget.prototype.addEventListener,
  postToPort: MessagePort.prototype.postMessage as (this: MessagePort, message: unknown) => void,
  MessageChannel,
  // Some pages replace it with a library whose callbacks run on timers, which are virtual.
  Promise,
};

/** Resolves after that much wall time. */
export const sleep = (milliseconds: number) =>
  new native.Promise<void>((resolve) => native.setTimeout(resolve, milliseconds));

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- it stands for every signature of every wrapped method
export type Method<This = unknown> = (this: This, ...parameters: any[]) => any;

/** Replaces a method with what `make` builds from it. Does nothing where the browser lacks the method. */
export function wrap<Owner extends object>(
  owner: Owner | undefined,
  name: string,
  make: (original: Method<Owner>) => Method<Owner>,
): void {
  const methods = owner as Record<string, unknown> | undefined;
  const original = methods?.[name];
  if (typeof original !== "function") return;
  Object.defineProperty(owner, name, { value: make(original as Method<Owner>), writable: true, configurable: true });
}

/** Calls `listener` with the receiver and arguments before each call of a method. */
export function before<Owner extends object>(owner: Owner | undefined, name: string, listener: Method<Owner>): void {
  wrap(
    owner,
    name,
    (original) =>
      function (...parameters) {
        listener.apply(this, parameters);
        return original.apply(this, parameters);
      },
  );
}

/** Calls `listener` with each new instance of a global class. */
export function afterConstructing<Instance>(
  name: string,
  listener: (instance: Instance, parameters: unknown[]) => void,
): void {
  wrap(window, name, (original) => {
    const construct = (target: Method<Window>, parameters: unknown[], newTarget: Method) => {
      const instance = Reflect.construct(target, parameters, newTarget);
      listener(instance, parameters);
      return instance;
    };
    return new Proxy(original as Method, { construct });
  });
}

export function defineGetter<Owner extends object>(owner: Owner, name: string, get: (this: Owner) => unknown): void {
  Object.defineProperty(owner, name, { get, configurable: true, enumerable: true });
}

export const describeError = (error: unknown): string =>
  error instanceof Error ? `${error.name}: ${error.message}` : String(error);
