// Rectangles in a canvas's pixels, with y downwards.

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The six numbers of a context's transform. */
export type Transform = Pick<DOMMatrixReadOnly, "a" | "b" | "c" | "d" | "e" | "f">;

export const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
export const NOWHERE: Box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** The box around a transformed rectangle. */
export function boxOf({ a, b, c, d, e, f }: Transform, x: number, y: number, width: number, height: number): Box {
  const [middleX, middleY] = [x + width / 2, y + height / 2];
  const [across, down] = [a * middleX + c * middleY + e, b * middleX + d * middleY + f];
  const halfWidth = (Math.abs(a * width) + Math.abs(c * height)) / 2;
  const halfHeight = (Math.abs(b * width) + Math.abs(d * height)) / 2;
  return { left: across - halfWidth, top: down - halfHeight, right: across + halfWidth, bottom: down + halfHeight };
}

export const union = (one: Box, other: Box): Box => ({
  left: Math.min(one.left, other.left),
  top: Math.min(one.top, other.top),
  right: Math.max(one.right, other.right),
  bottom: Math.max(one.bottom, other.bottom),
});

export const intersection = (one: Box, other: Box): Box => ({
  left: Math.max(one.left, other.left),
  top: Math.max(one.top, other.top),
  right: Math.min(one.right, other.right),
  bottom: Math.min(one.bottom, other.bottom),
});

export const isEmpty = ({ left, top, right, bottom }: Box): boolean => !(left <= right && top <= bottom);

export const overlaps = (one: Box, other: Box): boolean =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

/** Allows for rounding in a transform. */
const SLACK = 0.01;

export const contains = (outer: Box, inner: Box): boolean =>
  outer.left - SLACK <= inner.left &&
  outer.top - SLACK <= inner.top &&
  outer.right + SLACK >= inner.right &&
  outer.bottom + SLACK >= inner.bottom;

/** The middle of a text's box. Once that is gone, the text cannot be read. */
export function heartOf({ left, top, right, bottom }: Box): Box {
  const [across, down] = [(right - left) * 0.2, (bottom - top) * 0.3];
  return { left: left + across, top: top + down, right: right - across, bottom: bottom - down };
}
