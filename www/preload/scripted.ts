// Lets a scripted test direct the episode. Virtual time stands still from each answer until the next request.
import * as bindings from "../../pkg/ghosthand.js";
import type { Answer, PageMessage } from "../../pkg/protocol.d.ts";
import type { Core } from "./core.ts";
import { type Family, joinFamily } from "./entering/family.ts";
import { type Loop, type Options, type Send, play } from "./loop.ts";
import { native } from "./native.ts";

export type Reply = { type: "answer"; answer: Answer } | Extract<PageMessage, { type: "unable" }>;

/** Where the test calls. It is the top page's, whichever frame runs the episode. */
export class Desk {
  /** Set by the frame that has entered VR. */
  listener?: (request: string) => void;
  reply: (reply: Reply) => void = () => undefined;
  private next = this.expectReply();

  /** Resolves to the JSON of a `Reply`. With no request, that is the one on entering VR. */
  ask(request?: string): Promise<string> {
    if (request === undefined) return this.next;
    this.next = this.expectReply();
    this.listener?.(request);
    return this.next;
  }

  private expectReply(): Promise<string> {
    return new native.Promise((resolve) => (this.reply = (reply) => resolve(JSON.stringify(reply))));
  }
}

export function playScripted(options: Options, send: Send, loadCore: () => Promise<Core>): Loop | undefined {
  const family: (Family & { desk?: Desk }) | undefined = joinFamily(options.root);
  if (!family) return undefined;
  const desk = (family.desk ??= new Desk());

  const begin = (...parameters: ConstructorParameters<Core["Episode"]>): bindings.Episode => {
    const { pace, emulator } = loop!.stage;
    let answered = false;
    const script = new bindings.Script((answer: string) => {
      answered = pace.paused = true;
      desk.reply({ type: "answer", answer: JSON.parse(answer) });
    });
    const episode = script.begin(...parameters);
    desk.listener = (request) => {
      answered = false;
      script.ask(episode, request);
      if (answered) return;
      episode.writeControls(emulator.controls);
      pace.paused = false;
    };
    return episode;
  };
  const loadScripted = async (): Promise<Core> => {
    const { Episode, initialControls } = await loadCore();
    const construct = (_: unknown, parameters: Parameters<typeof begin>) => begin(...parameters);
    return { initialControls, Episode: new Proxy<Core["Episode"]>(Episode, { construct }) };
  };
  const overhear: Send = (message) => {
    if (message.type === "unable") desk.reply(message);
    send(message);
  };
  const loop = play(options, overhear, loadScripted);
  return loop;
}
