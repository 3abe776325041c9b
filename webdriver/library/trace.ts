// What a scripted test has done since its page loaded, and the report that is made of that.
import fs from "node:fs";
import path from "node:path";
import type { Answer, Entry, Refusal, Request, Symptom, Trace as Record } from "../../pkg/protocol.js";
import { askCore } from "../core.ts";
import { UserError } from "../errors.ts";
import { writeTogether } from "../output/files.ts";
import { contentsOf } from "../output/ownership.ts";
import type { Scripts } from "../sources/scripts.ts";
import { framesOf } from "../sources/stack.ts";
import { redactUrlsIn, wellFormed } from "../text.ts";

export class Trace {
  private readonly calls: string[] = [];
  private readonly entries: Entry[] = [];
  /** That of the last call, unless it was a mistake in the test. */
  private refusal: Refusal | undefined;

  constructor(
    private readonly app: string,
    private readonly scripts: Scripts,
    private readonly send: (request: Request) => Promise<Answer>,
  ) {}

  get hasFailed(): boolean {
    return this.refusal !== undefined;
  }

  /** The same for the same calls on the same app. */
  get story(): string {
    return [this.app.replace(/:\d+/, ""), ...this.calls].join("\n");
  }

  note(call: string, { entries, refusal }: Answer): void {
    this.calls.push(call);
    this.entries.push(...entries);
    this.refusal = refusal?.kind ? refusal : undefined;
  }

  /** Gives the path of the report's page. Time has stood still since the last call, so its picture can be taken now. */
  async write(folder: string): Promise<string> {
    const { app, calls, entries, refusal } = this;
    const [page, json] = ["index.html", "report.json"].map((name) => path.join(folder, name));
    if (fs.existsSync(folder) && contentsOf(folder).others.some((name) => /^(index|report)\./.test(name)))
      throw new UserError(
        `A trace in ${folder} would replace files that ghosthand did not write.`,
        "Give another folder.",
      );
    const look = (object?: string | null) =>
      this.send({ call: "picture", object }).then(
        (answer) => answer.picture,
        () => undefined,
      );
    const object = refusal?.symptom?.object;
    const picture = (await look(object)) ?? (object ? await look() : undefined);
    const trace: Record = { app, calls, entries, failure: refusal && (await this.symptomOf(refusal)), picture };
    const report = askCore((core) => core.traceReport(JSON.stringify(trace, wellFormed)));
    writeTogether(
      new Map([
        [json, `${report}\n`],
        [page, askCore((core) => core.renderHtml(report, folder))],
      ]),
    );
    return page;
  }

  private async symptomOf({ kind, message, stack, symptom }: Refusal): Promise<Symptom> {
    const frames = stack ? await framesOf(stack, this.scripts) : [];
    return { ...symptom, kind: kind!, message: redactUrlsIn(symptom?.message ?? message), stack: null, frames };
  }
}
