// The window's animation frames, which a standalone headset holds during a session.
import { stackHere } from "../events/stacks.ts";

/** More loops than this are let run together. */
const MOST_PLACES = 4;

interface Request {
  callback: FrameRequestCallback;
  /** Which place asked for it, if that was while frames were held. */
  place?: number;
}

export class WindowFrames {
  /** The stack of each place that has asked for a frame since they were held. */
  private places: string[] = [];
  private requests = new Map<number, Request>();
  /** While frames are held: how many of the places get theirs all the same. */
  private exempt: number | undefined;

  get waiting(): string[] {
    return [...this.places];
  }

  hold(except: number): void {
    this.exempt = except;
  }

  release(): void {
    this.exempt = undefined;
    this.places = [];
    for (const request of this.requests.values()) request.place = undefined;
  }

  request(id: number, callback: FrameRequestCallback): void {
    this.requests.set(id, { callback, place: this.exempt === undefined ? undefined : this.placeOf(stackHere()) });
  }

  cancel(id: number): void {
    this.requests.delete(id);
  }

  /** The next callback that may run, of those asked for up to an id. */
  take(lastId: number): FrameRequestCallback | undefined {
    if (this.requests.size === 0) return undefined;
    for (const [id, { callback, place }] of this.requests) {
      if (id > lastId) break;
      if (place !== undefined && place >= this.exempt!) continue;
      this.requests.delete(id);
      return callback;
    }
    return undefined;
  }

  /** A loop is started from one place and goes on from itself, so only the innermost frame tells which it is. */
  private placeOf(stack: string): number {
    const innermost = (text: string) => text.split("\n", 1)[0];
    const known = this.places.findIndex((place) => innermost(place) === innermost(stack));
    if (known < 0 && this.places.length < MOST_PLACES) this.places.push(stack);
    return known < 0 ? this.places.length - 1 : known;
  }
}
