// What a texture shows, as of its last upload. A canvas that is drawn on and never uploaded shows the player nothing new.
import { type Drawn, drawnOn } from "../drawing/canvas/sheet.ts";
import { mix, mixNumbers, mixText, serialOf } from "./hash.ts";

/** Up to this many numbers, reading a texture's data is cheap enough to do on every upload. */
const MOST_DATA = 4096;

export interface Upload {
  /** The same for the same picture, where that can be told. */
  hash: number;
  /** For a 2D canvas. */
  drawn: Drawn | undefined;
  revision: number;
  /** An engine uploads a texture when it first draws it, so until then it follows its source. */
  isWaiting: boolean;
}

export class Uploads<Texture extends object> {
  private known = new WeakMap<Texture, Upload>();

  /** `sourceOf` gives a texture's canvas, image or data, or the address of its file. */
  constructor(private readonly sourceOf: (texture: Texture) => unknown) {}

  /** `revision` changes with each upload that the app asks for. */
  hash(texture: Texture, revision: number, isShown: boolean): number {
    let upload = this.known.get(texture);
    if (upload?.revision !== revision) {
      const source = this.sourceOf(texture);
      const drawn = drawnOn(source);
      const hash = drawn?.hash ?? hashSource(source) ?? mix(serialOf(texture), revision);
      this.known.set(texture, (upload = { hash, drawn, revision, isWaiting: !isShown }));
    } else if (upload.isWaiting && isShown) {
      upload.isWaiting = false;
      upload.drawn = drawnOn(this.sourceOf(texture));
      upload.hash = upload.drawn?.hash ?? upload.hash;
    }
    return upload.hash;
  }

  drawn(texture: Texture | null | undefined): Drawn | undefined {
    return texture ? this.known.get(texture)?.drawn : undefined;
  }
}

function hashSource(source: unknown): number | undefined {
  if (typeof source === "string") return mixText(1, source);
  const { src, data, width, close } = (source ?? {}) as Partial<HTMLImageElement & ImageData & ImageBitmap>;
  if (typeof src === "string" && src) return mixText(mix(1, width ?? 0), src);
  if (ArrayBuffer.isView(data) && data.length <= MOST_DATA) return mixNumbers(mix(2, width ?? 0), data);
  // A bitmap never changes.
  return close ? mix(3, serialOf(source as object)) : undefined;
}
