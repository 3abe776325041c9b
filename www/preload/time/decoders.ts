// Makes the browser's other slow work into loads, and names what cannot be paced.
import { afterConstructing, before, native, wrap } from "../native.ts";
import type { Finish, LoadOptions, Loads } from "./loads.ts";

const PATIENCE = 10_000;
/** A worker need not answer a message, and a hidden tab is never laid out. */
const SHORT_PATIENCE = 1500;

const job = (what: string): LoadOptions => ({ key: what, what, patience: PATIENCE });

export function paceDecoders(loads: Loads, notice: (text: string) => void): void {
  pacePromises(loads);
  paceRequests(loads);
  paceWorkers(loads, notice);
  paceLayout(loads);
  for (const name of ["WebSocket", "WebTransport", "EventSource", "RTCPeerConnection", "SharedWorker"]) {
    afterConstructing(name, () =>
      notice(`The app uses ${name}, which runs in real time, so runs with one seed may differ.`),
    );
  }
}

function pacePromises(loads: Loads): void {
  const methods: [object | undefined, ...string[]][] = [
    [window, "createImageBitmap"],
    [WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
    [HTMLImageElement.prototype, "decode"],
    [Blob.prototype, "arrayBuffer", "bytes", "text"],
    [FontFace.prototype, "load"],
    [document.fonts, "load"],
    [window.SubtleCrypto?.prototype, "digest", "decrypt", "importKey"],
    [window.CacheStorage?.prototype, "open", "match"],
    [window.Cache?.prototype, "match", "put"],
    [window.Worklet?.prototype, "addModule"],
    [AudioContext.prototype, "resume"],
  ];
  for (const [owner, ...names] of methods) {
    for (const name of names) {
      // Without a user's gesture `resume` never settles, which is no news.
      const options = name === "resume" ? { key: name, patience: SHORT_PATIENCE } : job(`${name}()`);
      wrap(
        owner,
        name,
        (original) =>
          function (...parameters) {
            return loads.pace(original.apply(this, parameters), options);
          },
      );
    }
  }
  wrap(
    BaseAudioContext.prototype,
    "decodeAudioData",
    (original) =>
      function (data, onSuccess, onError) {
        // A browser built without a codec refuses sounds that a headset plays.
        const decoded = loads.pace(original.call(this, data), job("decodeAudioData()"), (buffer) => !buffer);
        if (onSuccess || onError) void decoded.then(onSuccess, onError ?? (() => {}));
        return decoded;
      },
  );
}

function paceRequests(loads: Loads): void {
  const holdUntil = (target: EventTarget, what: string, ...types: string[]) => {
    const finish = loads.begin(job(what));
    for (const type of types) native.addEventListener.call(target, type, () => finish(), { once: true });
  };
  for (const name of ["readAsArrayBuffer", "readAsDataURL", "readAsText"]) {
    before(FileReader.prototype, name, function () {
      holdUntil(this, "a FileReader", "loadend");
    });
  }
  const database = [
    [IDBFactory.prototype, "open", "success", "error", "blocked"],
    [IDBDatabase.prototype, "transaction", "complete", "abort"],
  ] as const;
  for (const [owner, name, ...types] of database) {
    wrap<object>(
      owner,
      name,
      (original) =>
        function (...parameters) {
          const target = original.apply(this, parameters);
          holdUntil(target, "IndexedDB", ...types);
          return target;
        },
    );
  }
}

/** Decoders and physics engines answer each message, so time waits for the answer. */
function paceWorkers(loads: Loads, notice: (text: string) => void): void {
  const busy = new WeakMap<Worker, Finish>();
  function release(this: Worker) {
    busy.get(this)?.();
    busy.delete(this);
  }
  afterConstructing<Worker>("Worker", (worker) => {
    notice("The app uses a worker, whose clock is real, so runs with one seed may differ.");
    for (const type of ["message", "error"]) native.addEventListener.call(worker, type, release);
  });
  before(Worker.prototype, "terminate", release);
  before(Worker.prototype, "postMessage", function () {
    if (!busy.has(this)) busy.set(this, loads.begin({ key: this, patience: SHORT_PATIENCE }));
  });
}

/** An observer is first called when the browser next lays the page out. React Three Fiber mounts only then. */
function paceLayout(loads: Loads): void {
  const hold = () => {
    const finish = loads.begin({ key: "layout", patience: SHORT_PATIENCE });
    native.requestAnimationFrame(() => native.setTimeout(() => finish()));
  };
  before(ResizeObserver.prototype, "observe", hold);
  before(IntersectionObserver.prototype, "observe", hold);
}
