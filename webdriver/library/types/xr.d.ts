// What `ghosthand` and `ghosthand/playwright` have in common. docs/library.md is the guide.

/** Metres along the world's x, y and z. */
export type Point = [x: number, y: number, z: number];

/** How to make a gesture. What is left out is found by trying, best first. */
export interface Way {
  hand?: "left" | "right";
  /** From a distance along the pointer, or with the hand on the object. */
  reach?: "ray" | "near";
  button?: Button;
  /** Another button of the same hand, which is held down first. */
  with?: Button;
  /** The other hand does the same beside it. */
  both?: boolean;
}

/** `primary` is A or X, and `secondary` B or Y. A hand's pinch is the trigger. */
export type Button =
  | "trigger"
  | "squeeze"
  | "primary"
  | "secondary"
  | "stick-press"
  | "stick-forward"
  | "stick-sideways"
  | "stick-back"
  | "stick-left";

/** One thing that the app did in answer to a gesture. */
export interface Effect {
  object: string;
  change:
    | "transform"
    | "parent"
    | "material"
    | "content"
    | "visibility"
    | "spawn"
    | "removal"
    | "sound"
    | "haptic"
    | "viewer"
    | "left-vr";
  /** It was over again by the end of the gesture. */
  passing?: boolean;
}

export interface SceneObject {
  id: string;
  /** The centre of its bounding box. */
  position: Point;
  size: Point;
  visible: boolean;
  /** The app casts rays at it, or its toolkit says that something can be done with it. */
  interactive: boolean;
  /** The words that the player reads on it. */
  text?: string;
  /** `#rrggbb` in sRGB. */
  color?: string;
}

export interface Within {
  /** Simulated seconds. The default is 5. */
  within?: number;
}

export interface Matchers {
  /** Some part of it has travelled a centimetre since the last gesture began. */
  toMove(options?: Within): Promise<void>;
  /** Its material, text, shape or visibility differs from when the last gesture began. */
  toChange(options?: Within): Promise<void>;
  toBeVisible(options?: Within): Promise<void>;
  /** It is hidden or has been removed. */
  toBeGone(options?: Within): Promise<void>;
  /** Its bounding box is within `metres` (by default 0.1) of a point, or of another object's box. */
  toBeNear(place: string | Point, options?: Within & { metres?: number }): Promise<void>;
  /** The words on it are these, with any run of white space taken for one space. */
  toHaveText(text: string, options?: Within): Promise<void>;
  toContainText(text: string, options?: Within): Promise<void>;
  /** Its material's colour is this `#rrggbb`, whatever the lights make of it. */
  toHaveColor(color: string, options?: Within): Promise<void>;
}

export interface Expectation extends Matchers {
  readonly not: Matchers;
}

/** A player in VR. A gesture rejects with an {@link XrError} if the app does not answer it, or throws. */
export interface Xr {
  /** Points at an object and presses. */
  select(name: string, way?: Way): Promise<Effect[]>;
  /** Touches an object, with no button. */
  poke(name: string, way?: Pick<Way, "hand">): Promise<Effect[]>;
  /** Drives a lever, slider, dial or drawer to one end of its range and then to the other. */
  operate(name: string, way?: Way): Promise<Effect[]>;
  /** Teleports to a surface or pad or, with no name, to the ground a step ahead. */
  teleport(name?: string, way?: Way): Promise<Effect[]>;
  /** Presses a button with the hand in empty space. */
  press(button: Button, way?: Pick<Way, "hand" | "with">): Promise<Effect[]>;
  /** Keeps a button down or a stick pushed, wherever the hand is. The app need not answer. */
  hold(button: Button, seconds: number, way?: Pick<Way, "hand" | "with">): Promise<Effect[]>;
  /** Picks an item up and keeps it in the hand. */
  grab(name: string, way?: Way): Promise<void>;
  /** Carries the held item to a point, or to the middle of an object. */
  moveTo(place: string | Point): Promise<void>;
  /** Lets the held item go at a receptacle, which must take it. */
  placeIn(name: string): Promise<Effect[]>;
  /** Presses a second button with the item in the hand. */
  fire(way?: Pick<Way, "button">): Promise<Effect[]>;
  /** Strikes a target with the held item. */
  useOn(name: string): Promise<Effect[]>;
  throwAt(name: string): Promise<Effect[]>;
  fireAt(name: string): Promise<Effect[]>;
  /** Lets the held item go where it is. */
  release(): Promise<void>;
  /** Takes an item in both hands, and moves them apart and back. It must grow or turn. */
  stretch(name: string): Promise<void>;
  /** Walks through the play area to a point, or to a step before an object. */
  walkTo(place: string | Point): Promise<void>;
  leaveVr(): Promise<void>;
  /** Presses the app's own button again. */
  enterVr(): Promise<void>;
  /** Takes one of the `steps` of a replay file, under the oracles of a run. */
  take(step: { do: string; [field: string]: unknown }): Promise<void>;
  /** Lets simulated seconds pass. */
  wait(seconds: number): Promise<void>;
  /** Every object that a hand could meet now. */
  objects(): Promise<SceneObject[]>;
  /** One object as it is now, hidden or not. */
  read(name: string): Promise<SceneObject>;
  /** Runs code in the page while time stands still. The argument and the result go as JSON. */
  evaluate<Result, Argument = undefined>(
    code: string | ((argument: Argument) => Result),
    argument?: Argument,
  ): Promise<Awaited<Result>>;
  /** A JPEG of the headset's view, or of one object. With a `path`, it is also written there. */
  screenshot(options?: { of?: string; path?: string }): Promise<Uint8Array>;
  /** Writes a report of the calls so far into a folder, and gives the path of its page. */
  trace(folder: string): Promise<string>;
  expect(name: string): Expectation;
}

export interface XrOptions {
  /** A scene.json, its contents, or an exported scene. Its ids can be used as names, and its recipes are tried first. */
  scene?: string | object;
  /** For `take`: an agent file or its contents, and the budgets of the config file. */
  agents?: string | object;
  frameBudgets?: { place?: string; drawCalls?: number; triangles?: number }[];
  /** For the app's `Math.random`. The default is the scene file's, or 1. */
  seed?: number;
  input?: "controllers" | "hands" | "gaze";
  /** For an app that offers both. The default is VR, or else AR. */
  session?: "vr" | "ar";
  /** A CSS selector for the button that enters VR, if it is not found. */
  enter?: string;
  /** Seconds that a page which is downloading may take to enter VR. The default is 180. */
  loadTimeout?: number;
  /** An exception whose message contains one of these texts fails no call. */
  ignore?: string[];
  /** Draws every frame at real time, for watching. The default is to do so in a headed browser. */
  realTime?: boolean;
}

export class XrError extends Error {
  /**
   * The kind of finding that a run would report, such as `unresponsive`, `missing`, `exception` or `assertion`. There
   * is none for a mistake in the test, or an app that cannot be opened.
   */
  readonly kind?: string;
}
