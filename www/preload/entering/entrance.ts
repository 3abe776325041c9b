// Gets the app into an immersive session by its own means: its button, or the session it offers.
import type { Inability, Session } from "../../../pkg/protocol.d.ts";
import { sleep } from "../native.ts";
import type { Stage } from "../stage.ts";
import { type Button, RANK, findBySelector, findButtons, nameOf, pressOnward } from "./buttons.ts";
import { Patience } from "./patience.ts";

/** Frames between two looks at the page, and for a press to take effect. */
const LOOK_FRAMES = 6;
const PRESS_FRAMES = 24;
/** Looks that cost no wall time, since most pages need only their timers to run. */
const QUICK_LOOKS = 8;
/** After these a page with nothing left to load is given up: about 8 s of wall time and a minute of its own. */
const SLOW_LOOKS = 20;
const FIRST_FRAME_LOOKS = 30;
/** Chrome lets a page use a press for this long. */
const ACTIVATION_MILLISECONDS = 5000;

export interface Failure {
  cause: Inability;
  details: string[];
}

/** A bare `yield` waits for one frame. A promise holds virtual time, for what we cannot see the page waiting for. */
export type Search<Result> = Generator<Promise<void> | undefined, Result, undefined>;

function* frames(count: number, until: () => boolean): Search<void> {
  for (let frame = 0; frame < count && !until(); frame++) yield;
}

export class Entrance {
  private presses = new Map<Element, number>();
  private pressed = new Set<Element>();
  private tried = new Set<string>();
  private lastPressed: Element | undefined;
  private hadSession = false;
  private hasPressedVr = false;

  constructor(
    private readonly stage: Stage,
    private readonly selector: string | undefined,
    private readonly session: Session | undefined,
  ) {}

  /** Ends once the app has drawn a frame in a session, or with the reason why it will not. */
  *enter(limitSeconds = Infinity): Search<Failure | undefined> {
    const { stage } = this;
    const patience = new Patience(stage, limitSeconds);
    if (this.selector && !isSelector(this.selector)) {
      return { cause: "no-such-button", details: [`${this.selector} is not a CSS selector.`] };
    }
    for (let [looks, lastLook] = [0, QUICK_LOOKS + SLOW_LOOKS]; !patience.hasRunOut();) {
      yield* frames(LOOK_FRAMES, () => stage.emulator.inSession);
      if (!stage.emulator.inSession && this.pressNext()) {
        yield* frames(PRESS_FRAMES, () => stage.emulator.inSession);
        stage.exceptions.release(stage.emulator.inSession);
      } else if (!stage.emulator.inSession) {
        const wasDownloading = patience.isDownloading;
        if (wasDownloading) lastLook = Math.max(lastLook, looks + SLOW_LOOKS);
        if (++looks > lastLook && stage.loads.late === 0 && window.length === 0) break;
        if (looks > QUICK_LOOKS) yield* this.linger(looks - QUICK_LOOKS);
        // A button that did nothing while the app was downloading may work now.
        if (wasDownloading && !patience.isDownloading) this.presses.clear();
        this.pressed.clear();
      }
      if (!stage.emulator.inSession) continue;
      if (yield* this.firstFrame(patience)) return undefined;
      if (stage.emulator.inSession) break;
    }
    const awaited = patience.hasRunOut() ? patience.awaited() : [];
    return awaited.length > 0 ? { cause: "still-loading", details: awaited } : this.failure();
  }

  /** Tries for a few simulated seconds. What the app throws now is its own fault, since its button has worked before. */
  *enterAgain(): Search<undefined> {
    const { emulator, exceptions } = this.stage;
    const known = this.lastPressed;
    this.presses.clear();
    this.pressed.clear();
    // The last session may still be ending.
    yield* frames(2, () => !emulator.inSession);
    for (let round = 0; round < 8 && !emulator.inSession; round++) {
      if (round === 0 && known?.isConnected) this.press(known);
      else if (!this.pressNext()) this.pressed.clear();
      exceptions.release(true);
      yield* frames(PRESS_FRAMES, () => emulator.inSession);
    }
  }

  private *linger(look: number): Search<void> {
    yield sleep(Math.min(50 * look, 500));
    yield* frames(Math.min(15 * look, 240), () => this.stage.emulator.inSession);
  }

  private *firstFrame(patience: Patience): Search<boolean> {
    const { stage } = this;
    const isOver = () => stage.appRan || !stage.emulator.inSession;
    this.hadSession = true;
    for (let look = 1; look <= FIRST_FRAME_LOOKS && !isOver() && !patience.hasRunOut(); look++) {
      // An app may fetch its scene once it has a session.
      if (patience.isDownloading) look = Math.min(look, FIRST_FRAME_LOOKS / 2);
      yield* frames(PRESS_FRAMES, isOver);
      if (!isOver() && look > 2) yield sleep(200);
    }
    return stage.appRan;
  }

  /** Presses the best button that has not been pressed since the last pause, and tells whether there was one. */
  private pressNext(): boolean {
    const { emulator, exceptions, family } = this.stage;
    // An iframe that never mentions WebXR is an advertisement or a widget.
    if (window !== family.root && !emulator.asked) return false;
    const button = this.buttons().find(({ element, rank }) => {
      const most = rank === RANK.start || rank === RANK.other ? 2 : 6;
      return !this.pressed.has(element) && (this.presses.get(element) ?? 0) < most;
    });
    const offerRank = emulator.offer === `immersive-${this.session ?? "vr"}` ? RANK.coveredVr : RANK.other;
    const takesOffer = emulator.offer && !(button && button.rank < offerRank) && !(this.selector && !family.matched);
    if (takesOffer) {
      this.tried.add("the offered session");
      this.lastPressed = undefined;
      emulator.acceptOffer();
    } else if (button) {
      const { element } = button;
      this.pressed.add(element);
      this.presses.set(element, (this.presses.get(element) ?? 0) + 1);
      this.tried.add(nameOf(element));
      this.lastPressed = element;
      this.hasPressedVr ||= button.rank === RANK.vr;
      exceptions.hold();
      this.press(element);
    }
    return Boolean(takesOffer || button);
  }

  /** The user's selector may name a start screen, so the search goes on behind it. */
  private buttons(): Button[] {
    if (!this.selector) return this.ownButtons();
    const element = findBySelector(this.selector);
    if (element) this.stage.family.matched = true;
    const others = this.stage.family.matched ? this.ownButtons() : [];
    return element ? [{ element, rank: RANK.vr }, ...others] : others;
  }

  /** Where AR is wanted, its button is the way in. One that says only "XR" may be too. */
  private ownButtons(): Button[] {
    const buttons = findButtons(this.hasPressedVr);
    if (this.session !== "ar") return this.session ? buttons.filter(({ rank }) => rank !== RANK.ar) : buttons;
    const ranks = { [RANK.ar]: RANK.vr, [RANK.vr]: RANK.ar, [RANK.coveredVr]: RANK.ar };
    const swapped = buttons.map(({ element, rank }) => ({ element, rank: ranks[rank] ?? rank }));
    return swapped.sort((one, other) => one.rank - other.rank);
  }

  private press(element: Element): void {
    const { clock, family } = this.stage;
    family.activations = (family.activations ?? 0) + 1;
    clock.setTimer(() => family.activations!--, ACTIVATION_MILLISECONDS);
    pressOnward(element);
  }

  private failure(): Failure {
    const { drawing, emulator, exceptions, family } = this.stage;
    const details = [
      ...(emulator.isContextLost ? ["Its WebGL context was lost."] : []),
      ...(emulator.refusal ? [emulator.refusal] : []),
      ...[...this.tried].slice(0, 8).map((name) => `Tried ${name}`),
      ...[...exceptions.messages].map((message) => `The page threw ${message}`),
    ];
    if (drawing.webglMissing) return { cause: "no-webgl", details };
    if (this.hadSession || emulator.refusal) return { cause: "session-failed", details };
    if (!this.selector || family.matched) return { cause: "no-vr", details };
    const buttons = findButtons().map(({ element }) => `The page has ${nameOf(element)}`);
    return {
      cause: "no-such-button",
      details: [`Nothing matches ${this.selector}.`, ...buttons.slice(0, 5), ...details],
    };
  }
}

function isSelector(selector: string): boolean {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}
