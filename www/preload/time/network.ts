// Makes requests into loads: fetch, XMLHttpRequest, images, scripts and the document itself.
import { afterConstructing, before, defineGetter, native, sleep, wrap } from "../native.ts";
import type { Finish, LoadOptions, Loads } from "./loads.ts";

const PATIENCE = 10_000;
/** How long the network must have been silent before a module is taken to have no more imports. */
const QUIET = 40;

export function paceNetwork(loads: Loads, onScriptFailure: () => void): void {
  paceDocument(loads, onScriptFailure);
  paceFetch(loads);
  paceXmlHttpRequest(loads);
  paceImages(loads);
}

/** Leaves out credentials and the query, which may be secret or may change with every poll. */
function request(address: unknown): LoadOptions {
  const url = URL.parse(String(address), document.baseURI);
  const what = url?.protocol.startsWith("http") ? url.origin + url.pathname : "a local resource";
  return { key: what, what, patience: PATIENCE, isDownload: true };
}

function paceDocument(loads: Loads, onScriptFailure: () => void): void {
  const listen = (target: EventTarget, type: string, callback: (event: Event) => void) =>
    native.addEventListener.call(target, type, callback, true);
  listen(window, "error", ({ target }) => target instanceof HTMLScriptElement && onScriptFailure());

  // A page cannot see an `import()` begin, only end. Each module that arrives holds time a little, for those it imports.
  let lastScript = -Infinity;
  const untilQuiet = async () => {
    while (native.now() < lastScript + QUIET) await sleep(lastScript + QUIET - native.now());
  };
  const hold = () => void loads.pace(untilQuiet(), { key: "modules", what: "imported modules", patience: PATIENCE });
  new PerformanceObserver((list) => {
    const entries = list.getEntries() as PerformanceResourceTiming[];
    const scripts = entries.filter((entry) => entry.initiatorType === "script");
    if (scripts.length === 0) return;
    lastScript = Math.max(lastScript, ...scripts.map((entry) => entry.responseEnd));
    hold();
  }).observe({ type: "resource" });

  const paceElement = (node: Node) => {
    const address = addressLoadedBy(node);
    if (!address) return;
    const finish = loads.begin(request(address));
    listen(node, "load", () => finish());
    listen(node, "error", () => finish(undefined, true));
  };
  const watchElements = () =>
    new MutationObserver((records) => records.forEach((record) => record.addedNodes.forEach(paceElement))) //
      .observe(document, { childList: true, subtree: true });

  if (document.readyState === "complete") return watchElements();
  const finish = loads.begin({ key: document, what: "the page's load event", patience: PATIENCE, isDownload: true });
  listen(window, "load", () => {
    watchElements();
    finish();
  });
}

function addressLoadedBy(node: Node): string | false {
  if (node instanceof HTMLScriptElement)
    return /^(|module|.*javascript)$/.test(node.type) && !node.noModule && node.src;
  return node instanceof HTMLLinkElement && /^(stylesheet|modulepreload)$/.test(node.rel) && node.href;
}

function paceFetch(loads: Loads): void {
  wrap(
    window,
    "fetch",
    (original) => (input, options) =>
      loads.pace<Response>(
        original.call(window, input, options),
        request(input instanceof Request ? input.url : input),
        (response) => !response?.ok,
      ),
  );
  for (const name of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
    wrap(
      Response.prototype,
      name,
      (original) =>
        function () {
          return loads.pace(original.call(this), request(this.url || "data:"), () => !this.ok);
        },
    );
  }

  // Only bodies are paced: a stream of the app's own making may be fed by its timers.
  const body = Object.getOwnPropertyDescriptor(Response.prototype, "body")!.get!;
  defineGetter(Response.prototype, "body", function () {
    const stream: ReadableStream | null = body.call(this);
    if (!stream || Object.hasOwn(stream, "getReader")) return stream;
    const options = { ...request(this.url || "data:"), key: stream, urgent: true };
    wrap(stream, "getReader", (getReader) => (mode) => {
      const reader: ReadableStreamDefaultReader = getReader.call(stream, mode);
      wrap(reader, "read", (read) => (view) => loads.pace(read.call(reader, view), options));
      return reader;
    });
    return stream;
  });
}

function paceXmlHttpRequest(loads: Loads): void {
  const states = new WeakMap<XMLHttpRequest, { options?: LoadOptions; finish?: Finish; held: Event[] }>();
  // Our listeners must be the first, to keep the last events from the app's until the load's turn.
  afterConstructing<XMLHttpRequest>("XMLHttpRequest", (xhr) => {
    states.set(xhr, { held: [] });
    const hold = (event: Event) => {
      const state = states.get(xhr)!;
      if (!state.finish || !event.isTrusted || xhr.readyState !== xhr.DONE) return;
      event.stopImmediatePropagation();
      state.held.push(event instanceof ProgressEvent ? new ProgressEvent(event.type, event) : new Event(event.type));
      if (event.type !== "loadend") return;
      const deliver = () => states.get(xhr) === state && state.held.forEach((held) => xhr.dispatchEvent(held));
      state.finish(deliver, xhr.status === 0 || xhr.status >= 400);
    };
    for (const type of ["readystatechange", "load", "error", "timeout", "loadend"]) xhr.addEventListener(type, hold);
  });
  const restart = (xhr: XMLHttpRequest, options?: LoadOptions) => {
    if (!states.has(xhr)) return;
    states.get(xhr)!.finish?.();
    states.set(xhr, { options, held: [] });
  };
  before(XMLHttpRequest.prototype, "open", function (_method, address, isAsync = true) {
    restart(this, isAsync ? request(address) : undefined);
  });
  before(XMLHttpRequest.prototype, "abort", function () {
    restart(this);
  });
  before(XMLHttpRequest.prototype, "send", function () {
    const state = states.get(this);
    if (state?.options) state.finish ??= loads.begin(state.options);
  });
}

function paceImages(loads: Loads): void {
  const loading = new WeakMap<HTMLImageElement, Finish>();
  function hold(this: HTMLImageElement, event: Event) {
    const finish = loading.get(this);
    if (!finish || !event.isTrusted) return;
    loading.delete(this);
    event.stopImmediatePropagation();
    finish(() => this.dispatchEvent(new Event(event.type)), event.type === "error");
  }
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src")!;
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    ...source,
    set(this: HTMLImageElement, address: string) {
      source.set!.call(this, address);
      if (!address || this.loading === "lazy" || loading.has(this) || this.ownerDocument !== document) return;
      loading.set(this, loads.begin(request(address)));
      for (const type of ["load", "error"]) native.addEventListener.call(this, type, hold, true);
    },
  });
}
