// What the page's address and the script tag's attributes ask for.
import { readScene } from "../../pkg/ghosthand.js";
import type { Settings } from "../../pkg/protocol.d.ts";
import { INPUTS, PHASES, SESSIONS } from "../../webdriver/config/choices.ts";
import { redactUrl } from "../../webdriver/text.ts";

const SWITCH = "ghosthand";

export const isStarted = (): boolean => new URLSearchParams(location.search).has(SWITCH);

/** The app's own query is kept letter for letter, which `URLSearchParams` would not do. */
function addressWith(extra: string[]): string {
  const address = new URL(location.href);
  const own = address.search.slice(1).split("&");
  address.search = [...own.filter((part) => part && part.split("=")[0] !== SWITCH), ...extra].join("&");
  return address.href;
}

export const addressToStart = (): string => addressWith([SWITCH]);
export const addressOfApp = (): string => addressWith([]);

function numberIn(attributes: DOMStringMap, name: string): number | undefined {
  const text = attributes[name];
  if (text !== undefined && !/^\d{1,9}$/.test(text))
    throw new Error(`data-${name.replace(/[A-Z]/g, "-$&").toLowerCase()} must be a whole number, not "${text}".`);
  return text === undefined ? undefined : Number(text);
}

async function sceneAt(address: string): Promise<Settings["scene"]> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`data-scene could not be loaded: HTTP ${response.status} for ${address}.`);
  return JSON.parse(readScene(address.split(/[?#]/)[0], new Uint8Array(await response.arrayBuffer())));
}

function wordOf<Word extends string>(name: string, words: Word[], text: string): Word {
  const word = words.find((each) => each === text.trim().toLowerCase());
  if (!word) throw new Error(`data-${name} takes ${words.join(", ")}, and not "${text}".`);
  return word;
}

export async function settingsFrom(attributes: DOMStringMap): Promise<Settings> {
  return {
    app: redactUrl(addressOfApp()),
    seed: numberIn(attributes, "seed"),
    budget: numberIn(attributes, "budget"),
    loadTimeout: numberIn(attributes, "loadTimeout"),
    enter: attributes.enter,
    input: attributes.input === undefined ? undefined : wordOf("input", INPUTS, attributes.input),
    session: attributes.session === undefined ? undefined : wordOf("session", SESSIONS, attributes.session),
    only: attributes.only?.split(",").map((phase) => wordOf("only", PHASES, phase)),
    scene: attributes.scene ? await sceneAt(attributes.scene) : undefined,
  };
}

/** A multiple of real time. */
export const speedFrom = (attributes: DOMStringMap): number => numberIn(attributes, "speed") || Infinity;
