// The calls of a scripted test. Each is one request to the core, which makes every decision.
import fs from "node:fs";
import path from "node:path";
import type { Answer, Claim, Request, Step } from "../../pkg/protocol.js";
import { XrError, calledFrom } from "./error.ts";
import type { Host } from "./page.ts";
import type { Matchers, Within, Xr } from "./types/xr.js";

/** Lets a test runner show a call as a step. */
export type Stepper = <Result>(title: string, work: () => Promise<Result>) => Promise<Result>;

async function evaluateIn(host: Host, code: unknown, argument: unknown): Promise<unknown> {
  const result =
    typeof code === "function" ? `(${code})(${JSON.stringify(argument)})` : `(0, eval)(${JSON.stringify(code)})`;
  const outcome = `(async () => ({ value: await ${result} }))().then(JSON.stringify).catch((error) => JSON.stringify({ error: String(error) }))`;
  const { value, error } = JSON.parse(String(await host.evaluate(outcome)));
  if (error !== undefined) throw new XrError(`The code threw in the page: ${error}`);
  return value;
}

function jpegOf({ picture }: Answer, file: string | undefined): Buffer {
  const bytes = Buffer.from(picture?.data.split(",")[1] ?? "", "base64");
  if (bytes.length === 0) throw new XrError("There is no picture, since the app draws nothing in VR now.");
  if (file) fs.mkdirSync(path.dirname(file), { recursive: true });
  if (file) fs.writeFileSync(file, bytes);
  return bytes;
}

/** `host` gives the page as it is loaded now. */
export function xrOver(host: () => Host, step: Stepper = (_, work) => work()): Xr {
  let running: string | undefined;

  const alone = async <Result>(title: string, work: () => Promise<Result>): Promise<Result> => {
    if (running)
      throw new XrError(`${title} was called while ${running} was still running. Put await before each call.`);
    const working = work();
    running = title;
    return working.finally(() => (running = undefined));
  };

  const call = <Given extends unknown[], Result>(
    name: string,
    work: (title: string, ...given: Given) => Promise<Result>,
  ): ((...given: Given) => Promise<Result>) =>
    function called(...given) {
      const shown = JSON.stringify(given, (_, value) => (typeof value === "function" ? "…" : value));
      const title = `xr.${name}(${shown.slice(1, -1)})`;
      return calledFrom(called as () => unknown, () => step(title, () => alone(title, () => work(title, ...given))));
    };
  const method = <Given extends unknown[], Result>(
    name: string,
    request: (...given: Given) => Request,
    result: (answer: Answer) => Result,
  ) => call(name, async (title, ...given: Given) => result(await host().ask(title, request(...given))));
  const effects = (answer: Answer) => answer.effects;
  const objects = (answer: Answer) =>
    answer.objects.map(({ text, color, ...rest }) => ({ ...rest, ...(text && { text }), ...(color && { color }) }));
  const nothing = (): void => undefined;

  const matchers = (object: string, negated: boolean): Matchers => {
    const prefix = `expect(${JSON.stringify(object)})${negated ? ".not" : ""}`;
    const request = (claim: Claim, { within }: Within = {}): Request => ({
      call: "expect",
      object,
      claim,
      negated,
      within,
    });
    const plain = (name: string, claim: Claim) =>
      method(`${prefix}.${name}`, (options?: Within) => request(claim, options), nothing);
    const worded = (name: string, claim: (words: string) => Claim) =>
      method(`${prefix}.${name}`, (words: string, options?: Within) => request(claim(words), options), nothing);
    return {
      toMove: plain("toMove", { to: "move" }),
      toChange: plain("toChange", { to: "change" }),
      toBeVisible: plain("toBeVisible", { to: "be-visible" }),
      toBeGone: plain("toBeGone", { to: "be-gone" }),
      toBeNear: method(
        `${prefix}.toBeNear`,
        (place, options?) => request({ to: "be-near", place, metres: options?.metres }, options),
        nothing,
      ),
      toHaveText: worded("toHaveText", (text) => ({ to: "have-text", text })),
      toContainText: worded("toContainText", (text) => ({ to: "contain-text", text })),
      toHaveColor: worded("toHaveColor", (colour) => ({ to: "have-color", colour })),
    };
  };

  return {
    select: method("select", (object, way = {}) => ({ call: "select", object, way }), effects),
    poke: method("poke", (object, way = {}) => ({ call: "poke", object, way }), effects),
    operate: method("operate", (object, way = {}) => ({ call: "operate", object, way }), effects),
    teleport: method("teleport", (object?, way = {}) => ({ call: "teleport", object, way }), effects),
    press: method("press", (button, way = {}) => ({ call: "press", way: { ...way, button } }), effects),
    hold: method("hold", (button, seconds, way = {}) => ({ call: "hold", way: { ...way, button }, seconds }), effects),
    grab: method("grab", (object, way = {}) => ({ call: "grab", object, way }), nothing),
    moveTo: method("moveTo", (place) => ({ call: "move-to", place }), nothing),
    placeIn: method("placeIn", (object) => ({ call: "place-in", object }), effects),
    fire: method("fire", (way = {}) => ({ call: "fire", way }), effects),
    useOn: method("useOn", (object) => ({ call: "use", object, stroke: "swing" }), effects),
    throwAt: method("throwAt", (object) => ({ call: "use", object, stroke: "throw" }), effects),
    fireAt: method("fireAt", (object) => ({ call: "use", object, stroke: "shot" }), effects),
    release: method("release", () => ({ call: "release" }), nothing),
    stretch: method("stretch", (object) => ({ call: "stretch", object }), nothing),
    walkTo: method("walkTo", (place) => ({ call: "walk-to", place }), nothing),
    leaveVr: method("leaveVr", () => ({ call: "leave-vr" }), nothing),
    enterVr: method("enterVr", () => ({ call: "enter-vr" }), nothing),
    take: method("take", (taken) => ({ call: "take", step: taken as Step }), nothing),
    wait: method("wait", (seconds) => ({ call: "wait", seconds }), nothing),
    objects: method("objects", () => ({ call: "objects" }), objects),
    read: method(
      "read",
      (object) => ({ call: "read", object }),
      (answer) => objects(answer)[0],
    ),
    evaluate: call("evaluate", async (_, code: unknown, argument?: unknown) =>
      evaluateIn(host(), code, argument),
    ) as Xr["evaluate"],
    screenshot: call("screenshot", async (title, { of: object, path: file } = {}) =>
      jpegOf(await host().ask(title, { call: "picture", object }), file),
    ),
    trace: call("trace", async (_, folder) => host().trace.write(folder)),
    expect: (name) => ({ ...matchers(name, false), not: matchers(name, true) }),
  };
}
