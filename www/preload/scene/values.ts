// Puts colours, opacities and the names of pictures in the form that a `Look` holds.

export interface Colour {
  r: number;
  g: number;
  b: number;
}

const WHITE: Colour = { r: 1, g: 1, b: 1 };

export const colourAt = (numbers: ArrayLike<number>, at: number): Colour => ({
  r: numbers[at],
  g: numbers[at + 1],
  b: numbers[at + 2],
});

export const tinted = ({ r, g, b }: Colour, tint: Colour = WHITE): Colour => ({
  r: r * tint.r,
  g: g * tint.g,
  b: b * tint.b,
});

export const scaled = (colour: Colour, factor: number): Colour => tinted(colour, { r: factor, g: factor, b: factor });

/** From 0 to 1, and 0 for NaN. */
export const clamped = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** For channels that are in sRGB already. */
export function hexOf(colour: Colour | null | undefined): string | undefined {
  if (!colour) return undefined;
  const digits = (channel: number) =>
    Math.round(clamped(channel) * 255)
      .toString(16)
      .padStart(2, "0");
  return `#${digits(colour.r)}${digits(colour.g)}${digits(colour.b)}`;
}

export const unlessBlack = (hex: string | undefined): string | undefined => (hex === "#000000" ? undefined : hex);

export function opacityOf(value: unknown): number | undefined {
  const rounded = typeof value === "number" ? Math.round(clamped(value) * 100) / 100 : 1;
  return rounded < 1 ? rounded : undefined;
}

/** The file's name in the first of these that is the address of a file, or a plain name. */
export function pictureName(...addresses: unknown[]): string | undefined {
  for (const address of addresses) {
    if (typeof address !== "string" || /^(blob|data):/i.test(address)) continue;
    const name = address
      .split(/[?#]/)[0]
      .replace(/^(\w+:)?\/\/[^/]*/, "")
      .split(/[/\\]/)
      .pop();
    if (name) return name;
  }
  return undefined;
}

const MAIN_COLOUR = /^[um]?_?((base|main|diffuse|tint)?_?colou?r|diffuse)$/i;

/** Of a shader's uniforms that hold colours, the name of the one that is its own. */
export const mainColourIn = (names: string[]): string | undefined =>
  names.find((name) => MAIN_COLOUR.test(name)) ??
  names.find((name) => /colou?r/i.test(name) && !/fog|light/i.test(name));

export const isOpacityName = (name: string): boolean => /^u?_?(opacity|alpha)$/i.test(name);

/** Several layers of one material often show the same canvas. */
export const joinTexts = (texts: (string | undefined)[]): string | undefined =>
  [...new Set(texts.filter(Boolean))].join(" ") || undefined;
