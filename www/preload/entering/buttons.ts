// Finds what a person would press to enter VR, and presses it.
import { listensTo } from "../events/listeners.ts";

const PRESS_EVENTS = ["click", "pointerdown", "pointerup", "mousedown", "mouseup"];
const CONTROLS = "button, summary, a, [role=button], input[type=button], input[type=image]";

const VR = /\b(vr|xr|webxr|webvr|immersive|headset|virtual reality)\b|vricon|(vr|xr)button|enter(vr|xr)/;
const AR = /\b(ar|mr|passthrough|(augmented|mixed) reality)\b/;
const START =
  /\b(start|play|begin|enter|launch|continue|go|ok|okay|accept|agree|skip|got it|explore|join|close|dismiss)\b|^[×✕✖▶►]/;
const START_ELSEWHERE =
  /\b(starten|spielen|jouer|commencer|démarrer|jugar|jogar|iniciar|empezar|comenzar|começar|gioca|inizia|entra|mulai)\b|начать|играть|старт|开始|開始|进入|進入|スタート|はじめ|시작/;
const UNAVAILABLE = /\b(exit|leave|stop|not (supported|available|allowed|found)|unsupported|needs https)\b/;
/** The app may be signed in to something real. */
const RISKY =
  /\b(delete|remove|reset|buy|pay|order|checkout|purchase|subscribe|send|submit|publish|upload|download|share|(log|sign) ?(in|out|up))\b/;

/** In the order they are tried. A covered button waits for the start screen that lies over it. */
export const RANK = { vr: 0, start: 1, coveredVr: 2, ar: 3, other: 4 };
/** Buttons that say nothing about themselves are tried only on a page with this few of them. */
const MOST_OTHERS = 3;

export interface Button {
  element: Element;
  rank: number;
}

function* everyElement(root: ParentNode): Generator<Element> {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

/** Also looks inside open shadow roots, and prefers what is visible. Throws if `selector` is none. */
export function findBySelector(selector: string): Element | undefined {
  const matches = [...everyElement(document)].filter((element) => element.matches(selector));
  return matches.find(isShown) ?? matches[0];
}

/** The best first. Once a VR button has been pressed in vain, the page may be asking for a choice, as of a game mode. */
export function findButtons(mayChoose = false): Button[] {
  const buttons: Button[] = [];
  for (const element of everyElement(document)) {
    const rank = isPressable(element) && isShown(element) ? rankOf(element) : undefined;
    if (rank !== undefined) buttons.push({ element, rank });
  }
  // A press bubbles, so of nested elements with one rank the innermost serves for all.
  const innermost = buttons.filter(
    (outer) =>
      !buttons.some(
        ({ element, rank }) => element !== outer.element && rank <= outer.rank && outer.element.contains(element),
      ),
  );
  const others = innermost.filter(({ rank }) => rank === RANK.other);
  const allowed = mayChoose || others.length <= MOST_OTHERS ? others.slice(0, MOST_OTHERS) : [];
  const kept = innermost.filter((button) => button.rank !== RANK.other || allowed.includes(button));
  // Some start screens take a click anywhere, through a listener on the document.
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  if (middle && !middle.closest(CONTROLS) && kept.length === 0) kept.push({ element: middle, rank: RANK.other });
  return kept.sort((one, other) => one.rank - other.rank);
}

/** What can be pressed in a part of the page, and says what it is for. */
export function findControls(root: Element): Element[] {
  const all = [...everyElement(root)].filter((element) => isPressable(element) && isShown(element));
  const innermost = all.filter((outer) => !all.some((inner) => inner !== outer && outer.contains(inner)));
  return innermost.filter(
    (element) => (labelOf(element) || element.matches(CONTROLS)) && !RISKY.test(words(labelOf(element))),
  );
}

function isPressable(element: Element): boolean {
  // An A-Frame entity listens for clicks from inside the scene.
  if ("object3D" in element || element.matches(":disabled, [aria-disabled=true]")) return false;
  if (leadsAway(element)) return false;
  if (element instanceof HTMLButtonElement && element.form && element.type === "submit") return false;
  if (element.matches(CONTROLS) || listensTo(element, PRESS_EVENTS)) return true;
  const hasPointer = (styled: Element | null) => styled !== null && getComputedStyle(styled).cursor === "pointer";
  return hasPointer(element) && !hasPointer(element.parentElement);
}

function leadsAway(element: Element): boolean {
  const link = element.closest("a[href]")?.getAttribute("href");
  return Boolean(link && !/^(#|javascript:)/.test(link));
}

function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && getComputedStyle(element).visibility === "visible";
}

function rankOf(element: Element): number | undefined {
  const text = words(labelOf(element));
  const names = words(`${element.id} ${element.getAttribute("class") ?? ""}`);
  // A long text belongs to a whole screen or to a framework's root, and mentions VR in passing.
  const said = text.length < 80 ? text : "";
  if (UNAVAILABLE.test(said) || RISKY.test(said)) return undefined;
  if (element instanceof HTMLCanvasElement) return undefined;
  for (const description of [said, names]) {
    if (AR.test(description) && !/\bvr\b/.test(description)) return RANK.ar;
    if (VR.test(description)) return isCovered(element) ? RANK.coveredVr : RANK.vr;
  }
  return START.test(said) || START_ELSEWHERE.test(said) || START.test(names) ? RANK.start : RANK.other;
}

export function labelOf(element: Element): string {
  const attributes = ["aria-label", "title", "value", "alt"].map((name) => element.getAttribute(name));
  const text = element instanceof HTMLElement ? element.innerText : element.textContent;
  return [text, ...attributes, element.querySelector("img")?.alt].filter(Boolean).join(" ").replace(/\s+/g, " ").trim();
}

/** Splits `enterVR` and `a-enter-vr` alike. */
const words = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_]+/g, " ")
    .toLowerCase();

function isCovered(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const top = (element.getRootNode() as Document | ShadowRoot).elementFromPoint(x + width / 2, y + height / 2);
  return top !== null && !element.contains(top) && !top.contains(element) && !(top instanceof HTMLCanvasElement);
}

/** For a message: `<button#start> "Play"`. */
export function nameOf(element: Element): string {
  const text = labelOf(element).slice(0, 40);
  return `<${element.localName}${element.id && `#${element.id}`}>${text && ` "${text}"`}`;
}

/** A press that loads a page which this tab has already shown would be made again there, without end. */
export function pressOnward(element: Element): void {
  const { navigation } = window as { navigation?: Navigation };
  const stay = (event: NavigateEvent): void => {
    const { sameDocument, url } = event.destination;
    const hasBeen = navigation?.entries().some((entry) => entry.url === url);
    if (!sameDocument && (hasBeen || (!wasLink && leadsAway(element)))) event.preventDefault();
  };
  // A link may be given its address only as it is pressed.
  const wasLink = leadsAway(element);
  navigation?.addEventListener("navigate", stay);
  press(element);
  navigation?.removeEventListener("navigate", stay);
}

export function press(element: Element): void {
  const { x, y, width, height } = element.getBoundingClientRect();
  const options = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1 };
  // Pointer 1 is the mouse, which always exists, so that `setPointerCapture` does not throw.
  const mouse = {
    ...options,
    clientX: x + width / 2,
    clientY: y + height / 2,
    pointerId: 1,
    pointerType: "mouse",
    isPrimary: true,
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const Type = type.startsWith("mouse") ? MouseEvent : PointerEvent;
    element.dispatchEvent(new Type(type, { ...mouse, buttons: type.endsWith("down") ? 1 : 0 }));
  }
}
