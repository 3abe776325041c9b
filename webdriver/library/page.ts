// What is put in a page for a scripted test, and how it is then spoken to.
import type { Answer, Assignment, Request, Settings } from "../../pkg/protocol.js";
import type { Reply } from "../../www/preload/scripted.ts";
import { episodeScript } from "../browser/bridge.ts";
import { askCore, readInput } from "../core.ts";
import { explain } from "../episodes/causes.ts";
import { UserError } from "../errors.ts";
import type { Scripts } from "../sources/scripts.ts";
import { refusalError } from "./error.ts";
import type { XrOptions } from "./types/xr.js";

/** A page in any driver's browser. */
export interface Host {
  /** The app, as messages may name it. */
  label: string;
  scripts: Scripts;
  /** Evaluates in the top document, and waits for the promise. */
  evaluate(expression: string): Promise<unknown>;
}

const DESK = 'globalThis[Symbol.for("ghosthand.family")]?.desk';

/** The source of the function that starts the tester, to be run after `testerScript`. */
export const startScript = (assignment: Assignment, { realTime = false }: XrOptions): string =>
  episodeScript({ assignment, headed: false, realTime, scripted: true }, [], !realTime);

export function assignmentFor({ scene, seed, input, session, enter, loadTimeout, ignore = [] }: XrOptions): Assignment {
  const settings: Settings = {
    seed,
    input,
    session,
    enter,
    loadTimeout,
    ignore: ignore.map((message) => ({ message, reason: "ignored by the test" })),
    scene: scene && JSON.parse(askCore((core) => core.readScene(scene, readInput(scene, "scene file")))),
  };
  return JSON.parse(askCore((core) => core.scriptedAssignment(JSON.stringify(settings)), "Check the options."));
}

/** With no request, waits until the app is in VR and at rest. */
export async function ask(host: Host, request?: Request): Promise<Answer> {
  const text = await host.evaluate(`${DESK}?.ask(${request ? JSON.stringify(JSON.stringify(request)) : ""})`);
  if (typeof text !== "string")
    throw new UserError("The tester is not in this page.", "Open the app through ghosthand before the first call.");
  const reply = JSON.parse(text) as Reply;
  if (reply.type === "unable") throw explain(reply, host.label, []);
  if (reply.answer.refusal) throw await refusalError(reply.answer.refusal, host.scripts);
  return reply.answer;
}
