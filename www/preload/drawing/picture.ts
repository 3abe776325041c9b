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
