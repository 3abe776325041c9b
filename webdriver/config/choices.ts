// The words that options take, checked against the core's types.
import type { Disturbance, FindingKind, Input, Phase, Session, Strategy } from "../../pkg/protocol.js";

export const all = <Word extends string>(words: Record<Word, 0>): [Word, ...Word[]] =>
  Object.keys(words) as [Word, ...Word[]];

export const STRATEGIES = all<Strategy>({ graph: 0, random: 0 });
export const INPUTS = all<Input>({ controllers: 0, hands: 0, gaze: 0 });
export const SESSIONS = all<Session>({ vr: 0, ar: 0 });
export const PHASES = all<Phase>({ flows: 0, inspections: 0, agents: 0, disturbances: 0 });
export const DISTURBANCES = all<Disturbance>({
  "re-enter": 0,
  reconnect: 0,
  "input-kind": 0,
  displaced: 0,
  blur: 0,
  "two-hands": 0,
});
export const FINDING_KINDS = all<FindingKind>({
  exception: 0,
  hang: 0,
  crash: 0,
  "context-lost": 0,
  "invalid-transform": 0,
  unresponsive: 0,
  missing: 0,
  "wrong-effect": 0,
  "no-follow": 0,
  stuck: 0,
  "fell-through": 0,
  "no-collision": 0,
  "teleport-out-of-bounds": 0,
  "teleport-into-object": 0,
  "stops-working": 0,
  "blank-view": 0,
  leak: 0,
  "over-budget": 0,
  jumps: 0,
  "teleport-misses": 0,
  "rate-dependent": 0,
  assertion: 0,
});

export const MOST_WORKERS = 64;
export const LARGEST_SEED = 2 ** 32 - 1;
