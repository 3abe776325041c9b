const PICTURE_WIDTH = 960;

/** A JPEG of what was just drawn on a canvas, as a data URL. The browser may wipe the canvas once this task ends. */
export function photograph(canvas: HTMLCanvasElement | OffscreenCanvas): string {
  const picture = document.createElement("canvas");
  picture.width = Math.max(1, Math.min(canvas.width, PICTURE_WIDTH));
  picture.height = Math.max(1, Math.round((canvas.height * picture.width) / Math.max(1, canvas.width)));
  const context = picture.getContext("2d", { willReadFrequently: true })!;
  if (canvas.width > 0 && canvas.height > 0) context.drawImage(canvas, 0, 0, picture.width, picture.height);
  return picture.toDataURL("image/jpeg", 0.75);
}

const SAMPLE = { width: 320, height: 180 };

/** The share of what was just drawn on a canvas that differs from its commonest colour. */
export function detailOf(canvas: HTMLCanvasElement | OffscreenCanvas): number {
  if (canvas.width === 0 || canvas.height === 0) return 0;
  const context = new OffscreenCanvas(SAMPLE.width, SAMPLE.height).getContext("2d", { willReadFrequently: true })!;
  context.drawImage(canvas, 0, 0, SAMPLE.width, SAMPLE.height);
  const pixels = new Uint32Array(context.getImageData(0, 0, SAMPLE.width, SAMPLE.height).data.buffer);
  const counts = new Map<number, number>();
  let most = 0;
  for (const pixel of pixels) most = Math.max(most, counts.set(pixel, (counts.get(pixel) ?? 0) + 1).get(pixel)!);
  return 1 - most / pixels.length;
}
