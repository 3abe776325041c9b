// What is put in a page for a scripted test, and how it is then spoken to.
import type { Answer, Assignment, Request, Settings } from "../../pkg/protocol.js";
import type { Reply } from "../../www/preload/scripted.ts";
import { type StoredItems, episodeScript } from "../browser/bridge.ts";
import { askCore, readInput } from "../core.ts";
import { explain } from "../episodes/causes.ts";
import { UserError } from "../errors.ts";
import type { Scripts } from "../sources/scripts.ts";
import { refusalError } from "./error.ts";
import { Trace } from "./trace.ts";
import type { XrOptions } from "./types/xr.js";

const DESK = 'globalThis[Symbol.for("ghosthand.family")]?.desk';

/** The source of the function that starts the tester, to be run after `testerScript`. */
export const startScript = (
  assignment: Assignment,
  { realTime = false }: XrOptions,
  storage: StoredItems[] = [],
): string => episodeScript({ assignment, headed: false, realTime, scripted: true }, storage, !realTime);

/** A file's name and bytes, for the path of one or for what it would hold. */
const fileOf = (given: string | object, what: string): [string, Buffer] =>
  typeof given === "string" ? [given, readInput(given, what)] : [`the ${what}`, Buffer.from(JSON.stringify(given))];

export function assignmentFor({ scene, agents, ignore = [], ...options }: XrOptions): Assignment {
  const { seed, input, session, enter, loadTimeout, frameBudgets } = options;
  const settings: Settings = {
    ...{ seed, input, session, enter, loadTimeout, frameBudgets },
    ignore: ignore.map((message) => ({ message, reason: "ignored by the test" })),
    scene: scene && JSON.parse(askCore((core) => core.readScene(...fileOf(scene, "scene file")))),
    agents: agents && JSON.parse(askCore((core) => core.readAgents(...fileOf(agents, "agents file")))),
  };
  return JSON.parse(askCore((core) => core.scriptedAssignment(JSON.stringify(settings)), "Check the options."));
}

/** One load of a page, in any driver's browser. */
export class Host {
  readonly trace: Trace;

  /** `label` is the app as messages may name it. `evaluate` does so in the top document, and waits for the promise. */
  constructor(
    private readonly label: string,
    private readonly scripts: Scripts,
    readonly evaluate: (expression: string) => Promise<unknown>,
  ) {
    this.trace = new Trace(label, scripts, (request) => this.send(request));
  }

  /** With no request, waits until the app is in VR and at rest. */
  async ask(title: string, request?: Request): Promise<Answer> {
    const answer = await this.send(request);
    this.trace.note(title, answer);
    if (answer.refusal) throw await refusalError(answer.refusal, this.scripts);
    return answer;
  }

  private async send(request?: Request): Promise<Answer> {
    const text = await this.evaluate(`${DESK}?.ask(${request ? JSON.stringify(JSON.stringify(request)) : ""})`);
    if (typeof text !== "string")
      throw new UserError("The tester is not in this page.", "Open the app through ghosthand before the first call.");
    const reply = JSON.parse(text) as Reply;
    if (reply.type === "unable") throw explain(reply, this.label, []);
    return reply.answer;
  }
}
