// One input source, made of IWER's parts and corrected.
import { mat4 } from "gl-matrix";
import * as iwer from "iwer";
import { P_DEVICE, P_GAMEPAD, P_INPUT_SOURCE, P_SPACE } from "iwer";
import { XRController } from "iwer/lib/device/XRController.js";
import { XRHandInput } from "iwer/lib/device/XRHandInput.js";
import { EmptyGamepadButton, type GamepadButton } from "iwer/lib/gamepad/Gamepad.js";
import type { Hand, Sources } from "../../../pkg/protocol.d.ts";
import { defineGetter } from "../native.ts";
import { handConfig } from "./fist.ts";
import { TOUCHSCREEN } from "./hit-tests.ts";
import type { Overlay } from "./overlay.ts";
import { adopt } from "./poses.ts";

/** Places in a hand's row of the controls. */
export const CONTROL = { trigger: 7, squeeze: 8, primary: 9, secondary: 10, stick: 11, x: 12, y: 13, pointing: 14 };
/** Where each hand's row starts. The head's pose comes first. */
export const ROW = { left: 7, right: 22 };
/** The control for each button of the xr-standard mapping. */
const BUTTONS = [CONTROL.trigger, CONTROL.squeeze, undefined, CONTROL.stick, CONTROL.primary, CONTROL.secondary];

/** How many buttons a Quest lists. Beyond IWER's are the left menu button and a thumb's swipes, none ever pressed. */
const QUEST_BUTTONS = { hand: 10, left: 8, right: 7 };

/** A hand opens over these frames. In one, the fingertip would fling what it holds a hand's breadth away. */
const OPENING = [0.85, 0.7, 0.35];

/** A finger on a phone is given only to an app that asks for one. */
export type Kind = Sources | "screen";
type Handedness = iwer.XRInputSource["handedness"];
type RayMode = iwer.XRInputSource["targetRayMode"];

const position = new Float32Array(3);
const rotation = new Float32Array(4);

/** Writes the pose that starts at `controls[at]`. */
export function readPose(out: mat4, controls: Float32Array, at: number): void {
  for (let index = 0; index < 3; index++) position[index] = controls[at + index];
  for (let index = 0; index < 4; index++) rotation[index] = controls[at + 3 + index];
  mat4.fromRotationTranslation(out, rotation, position);
}

export interface Surroundings {
  device: iwer.XRDevice;
  session: iwer.XRSession;
  overlay: Overlay | undefined;
  inputsAreTracked(): boolean;
  onHaptic(): void;
}

export class Source {
  readonly input: iwer.XRInputSource;
  /** The actions that have had their start event and not yet their end event. */
  readonly active = { select: false, squeeze: false };
  readonly canSqueeze: boolean;
  private connected = true;
  private readonly axes: number[] = [];
  private readonly gamepad: iwer.XRInputSource["gamepad"];
  private readonly hand: XRHandInput | undefined;
  private closure = 0;

  constructor(
    readonly kind: Kind,
    readonly side: Hand,
    { device, session, inputsAreTracked, onHaptic }: Surroundings,
  ) {
    const tracking = device[P_DEVICE].globalSpace;
    const space = () => new iwer.XRSpace(tracking);
    const none = "none" as Handedness;
    this.canSqueeze = kind.startsWith("controllers");
    if (this.canSqueeze) {
      this.input = new XRController(iwer.metaQuest2.controllerConfig!, side as Handedness, tracking).inputSource;
      this.axes.push(0, 0, 0, 0);
    } else if (kind === "gaze") {
      this.input = new iwer.XRInputSource(none, kind as RayMode, ["generic-button"], space());
    } else if (kind === "screen") {
      this.input = new iwer.XRInputSource(none, kind as RayMode, [TOUCHSCREEN], space());
    } else if (kind === "transient-pointer") {
      this.input = new iwer.XRInputSource(none, kind as RayMode, ["generic-button"], space());
      this.input[P_INPUT_SOURCE].gripSpace = new iwer.XRSpace(this.input.targetRaySpace);
    } else {
      this.hand = new XRHandInput(handConfig, side as Handedness, tracking);
      this.input = this.hand.inputSource;
    }
    const parts = this.input[P_INPUT_SOURCE];
    this.gamepad = parts.gamepad;
    if (this.gamepad) this.correctGamepad(this.gamepad, onHaptic);

    const origin = { session, isLocated: () => this.connected && inputsAreTracked() };
    for (const own of [parts.targetRaySpace, parts.gripSpace, ...(parts.hand?.values() ?? [])]) {
      if (own) adopt(own, origin);
    }
    // What a source lacks is null, where IWER has undefined. IWER itself goes on using the parts that we hide.
    const hasJoints = session.enabledFeatures.includes("hand-tracking");
    this.input = Object.create(this.input, {
      gripSpace: { value: parts.gripSpace ?? null },
      hand: { value: (hasJoints && parts.hand) || null },
      gamepad: { value: (kind !== "hands-without-gamepad" && parts.gamepad) || null },
    });
  }

  /** Takes on the frame's pose and buttons. Without `focused`, nothing is pressed. */
  update(controls: Float32Array, focused: boolean): void {
    const row = ROW[this.side];
    readPose(this.input.targetRaySpace[P_SPACE].offsetMatrix, controls, this.kind === "gaze" ? 0 : row);
    if (!this.gamepad) return;
    const { buttons } = this.gamepad;
    for (let index = 0; index < (this.hand ? 1 : BUTTONS.length); index++) {
      const control = BUTTONS[index];
      if (control) (buttons[index] as GamepadButton)[P_GAMEPAD].value = focused ? controls[row + control] : 0;
    }
    const pose = controls[row + CONTROL.squeeze] ? "fist" : controls[row + CONTROL.pointing] ? "point" : "default";
    if (this.hand) return this.shapeHand(this.hand, pose);
    this.axes[2] = focused ? controls[row + CONTROL.x] : 0;
    this.axes[3] = focused ? controls[row + CONTROL.y] : 0;
    (buttons[3] as GamepadButton)[P_GAMEPAD].touched = this.axes[2] !== 0 || this.axes[3] !== 0;
  }

  disconnect(): void {
    this.connected = false;
    if (this.gamepad) this.gamepad[P_GAMEPAD].connected = false;
  }

  private shapeHand(hand: XRHandInput, pose: string): void {
    const [pinched, before] = [hand.pinchValue, this.closure];
    this.closure = Math.max(pinched, OPENING.find((closure) => closure < this.closure) ?? 0);
    if (pose === hand.poseId && this.closure === before) return;
    hand.poseId = pose;
    // IWER shapes the hand by its button, which must not lag.
    const button = (this.gamepad?.buttons[0] as GamepadButton)[P_GAMEPAD];
    button.value = this.closure;
    hand.updateHandPose();
    button.value = pinched;
  }

  private correctGamepad(gamepad: NonNullable<Source["gamepad"]>, onHaptic: () => void): void {
    const state = gamepad[P_GAMEPAD];
    state.connected = true;
    const length = this.hand ? QUEST_BUTTONS.hand : QUEST_BUTTONS[this.side];
    while (state.buttonsView.length < length) state.buttonsView.push(new EmptyGamepadButton());
    // IWER has null for the axes of the touchpad that this controller lacks.
    defineGetter(gamepad, "axes", () => this.axes);
    if (this.kind === "controllers-without-haptics") state.hapticActuators = [];
    const answer = <Result>(result: Result) => {
      onHaptic();
      return Promise.resolve(result);
    };
    for (const actuator of state.hapticActuators) {
      Object.assign(actuator, {
        pulse: () => answer(true),
        playEffect: () => answer("complete"),
        reset: () => Promise.resolve("complete"),
      });
    }
  }
}
