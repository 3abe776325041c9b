// A session's input sources: which there are, and their events in the standard's order.
import { mat4 } from "gl-matrix";
import * as iwer from "iwer";
import { P_FRAME, P_SESSION, P_SPACE } from "iwer";
import type { Hand, Sources } from "../../../pkg/protocol.d.ts";
import { stamp } from "../time/globals.ts";
import { wantsScreen } from "./hit-tests.ts";
import { CONTROL, type Kind, ROW, Source, type Surroundings } from "./source.ts";

const SIDES = ["left", "right"] as const;
const ACTIONS = ["select", "squeeze"] as const;
type Action = (typeof ACTIONS)[number];

const isTransient = (kind: Kind) => kind === "transient-pointer" || kind === "screen";

/** What the player has in hand. It outlasts a session. */
export interface Equipment {
  kind: Sources;
  connected: Record<Hand, boolean>;
}

export class Inputs {
  /** In the order they were connected. */
  private sources: Source[] = [];
  /** Those whose press the overlay has taken. */
  private withheld = new Set<Source>();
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

  private get kind(): Kind {
    const { kind } = this.equipment;
    return kind === "controllers" && wantsScreen(this.surroundings.session) ? "screen" : kind;
  }

  private wanted(side: Hand, controls: Float32Array, focused: boolean): Kind | undefined {
    const { kind } = this;
    if (!this.equipment.connected[side] || (side === "left" && (kind === "gaze" || isTransient(kind))))
      return undefined;
    const isAbsent = isTransient(kind) && !(focused && controls[ROW.right + CONTROL.trigger] > 0);
    return isAbsent ? undefined : kind;
  }

  private isInPlace(side: Hand, controls: Float32Array, focused: boolean): boolean {
    return this.find(side)?.kind === this.wanted(side, controls, focused);
  }

  private exchange(controls: Float32Array, focused: boolean): void {
    const sides = SIDES.filter((side) => !this.isInPlace(side, controls, focused));
    const [{ kind }, { connected }] = [this, this.equipment];
    // A transient pointer leaves because its pinch has ended, which completes the selection.
    const isReleased = isTransient(kind) && connected.right && focused;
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
    if (action === "select" && this.isOverlays(source, down, completes)) return;
    if (down) return this.fire(source, `${action}start`);
    if (completes) this.fire(source, action);
    this.fire(source, `${action}end`);
  }

  /** Passes a press on to the DOM overlay, and says whether the session is to hear nothing of it. */
  private isOverlays(source: Source, down: boolean, completes: boolean): boolean {
    const { overlay, device } = this.surroundings;
    if (!overlay) return false;
    this.hasFired = true;
    if (!down) {
      overlay.end(completes);
      return this.withheld.delete(source);
    }
    const ray = mat4.invert(mat4.create(), device.viewerSpace[P_SPACE].offsetMatrix)!;
    if (overlay.begin(mat4.multiply(ray, ray, source.input.targetRaySpace[P_SPACE].offsetMatrix)))
      this.withheld.add(source);
    return this.withheld.has(source);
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
