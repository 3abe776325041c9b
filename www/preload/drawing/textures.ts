// Work on textures that no draw will read. It is queued in no time and done slowly in software, so thousands of frames
// of it would keep the GPU process busy long after their page had gone.
import { wrap } from "../native.ts";

const UPLOADS = /^(compressedTex|tex|copyTex)(Sub)?Image[23]D$/;
const PICTURES = ["HTMLCanvasElement", "OffscreenCanvas", "HTMLVideoElement", "HTMLImageElement", "ImageBitmap"];

const isPicture = (source: unknown): boolean =>
  PICTURES.includes((source as { [Symbol.toStringTag]?: string } | null)?.[Symbol.toStringTag] ?? "");

export function spareTextures(prototype: object, drawing: { isNeeded: boolean; mayBeNeeded: boolean }): void {
  let hasUploaded = false;
  for (const name of Object.keys(prototype).filter((key) => UPLOADS.test(key))) {
    wrap(
      prototype,
      name,
      (original) =>
        function (...parameters) {
          if (!drawing.mayBeNeeded && isPicture(parameters.at(-1))) return;
          hasUploaded = true;
          original.apply(this, parameters);
        },
    );
  }
  wrap(
    prototype,
    "generateMipmap",
    (original) =>
      function (target) {
        // With no upload, it is for a texture that is drawn into, and is made again after the next real draw.
        if (drawing.isNeeded || (hasUploaded && drawing.mayBeNeeded)) original.call(this, target);
        hasUploaded = false;
      },
  );
}
