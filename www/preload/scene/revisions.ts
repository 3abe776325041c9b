import { before } from "../native.ts";

/** Counts changes to objects that keep no version of their own, by the calls of the methods that make them. */
export class Revisions {
  private counts = new WeakMap<object, number>();
  private watched = new WeakSet<object>();

  constructor(private readonly methods: string[]) {}

  /** From 0 at first sight. */
  of(object: object): number {
    const count = this.counts.get(object);
    if (count !== undefined) return count;
    this.counts.set(object, 0);
    this.watch(Object.getPrototypeOf(object));
    return 0;
  }

  private watch(prototype: object): void {
    const { counts, watched } = this;
    if (watched.has(prototype)) return;
    watched.add(prototype);
    for (const method of this.methods) {
      before(prototype, method, function () {
        if (counts.has(this)) counts.set(this, counts.get(this)! + 1);
      });
    }
  }
}
