// Why a page could not be tested, each with its remedy.
import type { FailedRequest, Inability } from "../../pkg/protocol.js";
import { LACK_OF_MEMORY, MORE_MEMORY, UserError } from "../errors.ts";
import { redactUrlsIn } from "../text.ts";

export type Cause =
  Inability | "unreachable" | "http-status" | "load-hung" | "load-crashed" | "load-slow" | "load-stalled";

export interface Failure {
  cause: Cause;
  details: string[];
}

const WORDS: Record<Cause, (app: string) => [cause: string, remedy: string]> = {
  unreachable: (app) => [
    `${app} could not be opened.`,
    "Start the app's server and check the URL, or give the app's folder instead.",
  ],
  "http-status": (app) => [
    `${app} answered with an error.`,
    "Check the URL. If the app needs a sign-in, put its cookies in the config file.",
  ],
  "load-hung": (app) => [
    `${app} stopped responding before it entered VR.`,
    "Open it in a browser, and look for an endless loop while it loads.",
  ],
  "load-crashed": (app) => [
    `The browser crashed while ${app} was loading.`,
    "Check that the machine has memory to spare, and run `ghosthand doctor`.",
  ],
  "load-slow": (app) => [
    `${app} did not get into VR in time.`,
    "Watch it load with --headed. If it has a start screen, name its button with --enter; if it is only slow, raise --load-timeout.",
  ],
  "still-loading": (app) => [
    `${app} was still downloading when its time to get into VR was up.`,
    "Give it longer with --load-timeout SECONDS, or answer large files from disk with --route.",
  ],
  "load-stalled": (app) => [
    `${app} did not get into VR, and what it was downloading stopped arriving.`,
    "Check that server, or raise --load-timeout. If the page does not need the file, name its VR button with --enter.",
  ],
  "no-vr": (app) => [
    `${app} never asked to enter VR.`,
    "Check that this is the WebXR page. If its button is unusual, name it with --enter CSS_SELECTOR; --headed shows the page.",
  ],
  "no-such-button": (app) => [
    `Nothing in ${app} matches the --enter selector.`,
    "Check the selector, or leave --enter out to have the button found.",
  ],
  "session-failed": (app) => [
    `${app} asked for a VR session, but never drew a frame in it.`,
    "Check the features that it requires and any exception above; --headed shows the page.",
  ],
  "no-webgl": () => [
    "The browser has no WebGL.",
    "Run `ghosthand doctor`. Firefox on Linux needs xvfb and libgl1-mesa-dri.",
  ],
  "no-wasm": (app) => [
    `${app} does not let WebAssembly be compiled.`,
    "Use --browser chrome, or add 'wasm-unsafe-eval' to script-src in its Content-Security-Policy.",
  ],
  internal: (app) => [
    `ghosthand itself failed inside ${app}.`,
    "This is a bug in ghosthand, not in the app. Please report it with the lines above.",
  ],
};

const SHOWN = 8;

export function explain({ cause, details }: Failure, app: string, failedRequests: FailedRequest[]): UserError {
  if (["internal", "no-wasm"].includes(cause) && details.some((detail) => LACK_OF_MEMORY.test(detail)))
    return new UserError("The browser has too little memory.", MORE_MEMORY, details.slice(0, 1));
  const [words, remedy] = (Object.hasOwn(WORDS, cause) ? WORDS[cause] : WORDS.internal)(app);
  const aboutPage = cause === "unreachable" || cause === "http-status";
  const requests = aboutPage
    ? []
    : failedRequests.slice(0, SHOWN).map(({ url, reason }) => `request failed (${reason}): ${url}`);
  const refused = failedRequests.some(({ reason }) => reason.includes("--offline"));
  const offline = refused ? " It needs other hosts: answer them with --route, or leave --offline out." : "";
  // Babylon.js does not count 127.0.0.1 as secure, as browsers do.
  const isInsecure = details.some((detail) => /WebXR.*HTTPS/i.test(detail));
  const advice = isInsecure ? "Serve it over HTTPS, or give its address as http://localhost." : remedy;
  return new UserError(words, advice + offline, [...details.slice(0, SHOWN).map(redactUrlsIn), ...requests]);
}
