// A session's input sources: which there are, and their events in the standard's order.
import * as iwer from "iwer";
import { P_FRAME, P_SESSION } from "iwer";
import type { Hand, Sources } from "../../../pkg/protocol.d.ts";
import { stamp } from "../time/globals.ts";
import { CONTROL, ROW, Source, type Surroundings } from "./source.ts";

const SIDES = ["left", "right"] as const;
const ACTIONS = ["select", "squeeze"] as const;
type Action = (typeof ACTIONS)[number];

/** What the player has in hand. It outlasts a session. */
export interface Equipment {
  kind: Sources;
  connected: Record<Hand, boolean>;
}

export class Inputs {
  /** In the order they were connected. */
  private sources: Source[] = [];
  private now = 0;
  private hasFired = false;

  constructor(
    private readonly equipment: Equipment,
    private readonly surroundings: Surroundings,
  ) {}

  find(side: Hand): Source | undefined {
    for (const source of this.sources) if (source.side === side) return source;
    return undefined;
  }

  /** Sources come and go before their buttons speak, and are in place for both. Tells whether any event fired. */
  update(controls: Float32Array, focused: boolean, now: number): boolean {
    this.now = now;
    this.hasFired = false;
    for (const source of this.sources) source.update(controls, focused);
    if (!this.isInPlace("left", controls, focused) || !this.isInPlace("right", controls, focused)) {
      this.exchange(controls, focused);
    }
    for (const source of this.sources) {
      const row = ROW[source.side];
      this.press(source, "select", focused && controls[row + CONTROL.trigger] > 0, focused);
      if (source.canSqueeze) this.press(source, "squeeze", focused && controls[row + CONTROL.squeeze] > 0, focused);
    }
    return this.hasFired;
  }

  /** Ends every press without completing it. */
  cancelPresses(): void {
    for (const source of this.sources) for (const action of ACTIONS) this.press(source, action, false, false);
  }

  /** The session is ending, which brings no `inputsourceschange`. */
  close(): void {
    this.cancelPresses();
    for (const source of this.sources.splice(0)) source.disconnect();
    this.publish();
  }

  /** Disconnects a hand's source at once, so that what is connected next is a new one. */
  drop(side: Hand): void {
    const source = this.find(side);
    if (source) this.remove([source], false);
  }

  private wanted(side: Hand, controls: Float32Array, focused: boolean): Sources | undefined {
    const { kind, connected } = this.equipment;
    if (!connected[side] || (side === "left" && (kind === "gaze" || kind === "transient-pointer"))) return undefined;
    const isAbsent = kind === "transient-pointer" && !(focused && controls[ROW.right + CONTROL.trigger] > 0);
    return isAbsent ? undefined : kind;
  }

  private isInPlace(side: Hand, controls: Float32Array, focused: boolean): boolean {
    return this.find(side)?.kind === this.wanted(side, controls, focused);
  }

  private exchange(controls: Float32Array, focused: boolean): void {
    const sides = SIDES.filter((side) => !this.isInPlace(side, controls, focused));
    const { kind, connected } = this.equipment;
    // A transient pointer leaves because its pinch has ended, which completes the selection.
    const isReleased = kind === "transient-pointer" && connected.right && focused;
    const leaving = this.sources.filter(({ side }) => sides.includes(side));
    if (leaving.length > 0) this.remove(leaving, isReleased && leaving[0].kind === kind);
    const added = sides
      .filter((side) => this.wanted(side, controls, focused))
      .map((side) => new Source(kind, side, this.surroundings));
    if (added.length === 0) return;
    for (const source of added) source.update(controls, focused);
    this.sources = [...this.sources, ...added];
    this.announce(added, []);
  }

  private remove(leaving: Source[], completes: boolean): void {
    for (const source of leaving) for (const action of ACTIONS) this.press(source, action, false, completes);
    for (const source of leaving) source.disconnect();
    this.sources = this.sources.filter((source) => !leaving.includes(source));
    this.announce([], leaving);
  }

  private announce(added: Source[], removed: Source[]): void {
    const { session } = this.surroundings;
    const inputs = (sources: Source[]) => sources.map((source) => source.input);
    this.publish();
    const change = { session, added: inputs(added), removed: inputs(removed) };
    this.dispatch(new iwer.XRInputSourcesChangeEvent("inputsourceschange", change));
  }

  private publish(): void {
    const list = this.surroundings.session[P_SESSION].inputSourceArray;
    list.splice(0, list.length, ...this.sources.map((source) => source.input));
  }

  /** IWER fires `select` on the press, ahead of `selectstart`. The standard fires it on release. */
  private press(source: Source, action: Action, down: boolean, completes: boolean): void {
    if (source.active[action] === down) return;
    source.active[action] = down;
    if (down) return this.fire(source, `${action}start`);
    if (completes) this.fire(source, action);
    this.fire(source, `${action}end`);
  }

  private fire(source: Source, type: string): void {
    const { session } = this.surroundings;
    const frame = new iwer.XRFrame(session, 0, true, false, this.now);
    this.dispatch(new iwer.XRInputSourceEvent(type, { frame, inputSource: source.input }));
    frame[P_FRAME].active = false;
  }

  private dispatch(event: Event): void {
    this.hasFired = true;
    this.surroundings.session.dispatchEvent(stamp(event, this.now));
  }
}
