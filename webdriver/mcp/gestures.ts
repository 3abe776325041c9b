// The gestures of the `act` tool, each of which is one call of the library.
import { z } from "zod";
import type { Button } from "../../pkg/protocol.js";
import { all } from "../config/choices.ts";
import { UserError } from "../errors.ts";
import type { Effect, Point, Xr } from "../library/types/xr.js";

const BUTTONS = all<Button>({
  trigger: 0,
  squeeze: 0,
  primary: 0,
  secondary: 0,
  "stick-press": 0,
  "stick-forward": 0,
  "stick-back": 0,
  "stick-sideways": 0,
  "stick-left": 0,
});

const details = z.object({
  target: z.string().optional().describe("a thing's id, or the words on it"),
  point: z.array(z.number()).length(3).optional().describe("x, y and z in metres, for moveTo or walkTo with no target"),
  button: z.enum(BUTTONS).optional().describe("for press and hold; elsewhere it is found by trying"),
  hand: z.enum(["left", "right"]).optional(),
  seconds: z.number().min(0).max(3600).default(1).describe("for hold and wait"),
});
type Details = z.infer<typeof details>;

function needed<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new UserError(`This gesture needs a ${name}.`, `Give \`${name}\`.`);
  return value;
}
const target = (given: Details) => needed(given.target, "target");
const place = (given: Details) => (given.point as Point | undefined) ?? target(given);
const way = ({ hand, button }: Details) => ({ hand, button });

const GESTURES = {
  select: (xr, given) => xr.select(target(given), way(given)),
  poke: (xr, given) => xr.poke(target(given), { hand: given.hand }),
  operate: (xr, given) => xr.operate(target(given), way(given)),
  teleport: (xr, given) => xr.teleport(given.target, way(given)),
  press: (xr, { button, hand }) => xr.press(needed(button, "button"), { hand }),
  hold: (xr, { button, hand, seconds }) => xr.hold(needed(button, "button"), seconds, { hand }),
  grab: (xr, given) => xr.grab(target(given), way(given)),
  moveTo: (xr, given) => xr.moveTo(place(given)),
  placeIn: (xr, given) => xr.placeIn(target(given)),
  fire: (xr, { button }) => xr.fire({ button }),
  useOn: (xr, given) => xr.useOn(target(given)),
  throwAt: (xr, given) => xr.throwAt(target(given)),
  fireAt: (xr, given) => xr.fireAt(target(given)),
  release: (xr) => xr.release(),
  stretch: (xr, given) => xr.stretch(target(given)),
  walkTo: (xr, given) => xr.walkTo(place(given)),
  leaveVr: (xr) => xr.leaveVr(),
  enterVr: (xr) => xr.enterVr(),
  wait: (xr, { seconds }) => xr.wait(seconds),
} satisfies Record<string, (xr: Xr, given: Details) => Promise<Effect[] | void>>;

export const gestureSchema = details.extend({
  gesture: z
    .enum(Object.keys(GESTURES) as (keyof typeof GESTURES)[])
    .describe(
      "select points and presses, poke touches, operate drives a lever or dial, and stretch uses both hands. " +
        "moveTo, placeIn, fire, useOn, throwAt, fireAt and release act with the item that grab has taken.",
    ),
});
export type Gesture = z.infer<typeof gestureSchema>;

export const make = async (xr: Xr, given: Gesture): Promise<Effect[]> =>
  (await GESTURES[given.gesture](xr, given)) ?? [];
