// The calls of a scripted test. Each is one request to the core, which makes every decision.
import type { Answer, Claim, Request } from "../../pkg/protocol.js";
import { XrError, calledFrom } from "./error.ts";
import type { Matchers, Within, Xr } from "./types/xr.js";

/** Lets a test runner show a call as a step. */
export type Stepper = <Result>(title: string, work: () => Promise<Result>) => Promise<Result>;

export function xrOver(send: (request: Request) => Promise<Answer>, step: Stepper = (_, work) => work()): Xr {
  let running: string | undefined;

  const alone = async (title: string, request: Request): Promise<Answer> => {
    if (running)
      throw new XrError(`${title} was called while ${running} was still running. Put await before each call.`);
    running = title;
    return send(request).finally(() => (running = undefined));
  };

  const method = <Given extends unknown[], Result>(
    name: string,
    request: (...given: Given) => Request,
    result: (answer: Answer) => Result,
  ): ((...given: Given) => Promise<Result>) =>
    function call(...given) {
      const title = `xr.${name}(${JSON.stringify(given).slice(1, -1)})`;
      return calledFrom(call as () => unknown, async () =>
        result(await step(title, () => alone(title, request(...given)))),
      );
    };
  const effects = (answer: Answer) => answer.effects;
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
    };
  };

  return {
    select: method("select", (object, way = {}) => ({ call: "select", object, way }), effects),
    poke: method("poke", (object, way = {}) => ({ call: "poke", object, way }), effects),
    operate: method("operate", (object, way = {}) => ({ call: "operate", object, way }), effects),
    teleport: method("teleport", (object?, way = {}) => ({ call: "teleport", object, way }), effects),
    press: method("press", (button, way = {}) => ({ call: "press", way: { ...way, button } }), effects),
    grab: method("grab", (object, way = {}) => ({ call: "grab", object, way }), nothing),
    moveTo: method("moveTo", (place) => ({ call: "move-to", place }), nothing),
    placeIn: method("placeIn", (object) => ({ call: "place-in", object }), effects),
    fire: method("fire", (way = {}) => ({ call: "fire", way }), effects),
    release: method("release", () => ({ call: "release" }), nothing),
    wait: method("wait", (seconds) => ({ call: "wait", seconds }), nothing),
    objects: method(
      "objects",
      () => ({ call: "objects" }),
      (answer) => answer.objects,
    ),
    expect: (name) => ({ ...matchers(name, false), not: matchers(name, true) }),
  };
}
