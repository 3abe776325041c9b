// Turns an adapter's walk of the whole scene into the rows that differ from the last frame's.
import type { GeometryInfo, Introductions, Look, NodeInfo } from "../../../pkg/protocol.d.ts";
import { type Adapter, FLAG, type Matrix, type Reading, type Shape, type Triangles } from "./adapter.ts";

const STATE_ROW = 6;
const POSE_ROW = 13;
/** Names and declarations are read again this often, a share of the nodes in each frame. */
const DESCRIBE_FRAMES = 30;

interface Tracked {
  handle: number;
  node: object;
  /** `FLAG.avatar` or 0. */
  avatar: number;
  seenIn: number;
  /** The last description sent, as JSON. */
  described: string;
  // The last state sent.
  parent: number;
  flags: number;
  geometry: number;
  material: number;
  content: number;
}

/** A typed array that grows, and hands out its used part without making a new view each frame. */
class Rows<Values extends Uint32Array | Float32Array | Float64Array> {
  length = 0;
  private views: Values[] = [];

  constructor(public values: Values) {}

  /** Makes room for `count` more numbers, and returns where they go. */
  extend(count: number): number {
    if (this.length + count > this.values.length) {
      const larger = new (this.values.constructor as new (length: number) => Values)(2 * (this.length + count));
      larger.set(this.values);
      this.values = larger;
      this.views = [];
    }
    this.length += count;
    return this.length - count;
  }

  get used(): Values {
    const view = this.views[this.length] ?? (this.values.subarray(0, this.length) as Values);
    if (this.length < 1024) this.views[this.length] = view;
    return view;
  }
}

/** Most of a scene stands still, so this runs for every node in every frame. A loop is slower. */
const isSamePose = (last: Float64Array, at: number, matrix: Matrix): boolean =>
  last[at] === matrix[0] &&
  last[at + 1] === matrix[1] &&
  last[at + 2] === matrix[2] &&
  last[at + 3] === matrix[4] &&
  last[at + 4] === matrix[5] &&
  last[at + 5] === matrix[6] &&
  last[at + 6] === matrix[8] &&
  last[at + 7] === matrix[9] &&
  last[at + 8] === matrix[10] &&
  last[at + 9] === matrix[12] &&
  last[at + 10] === matrix[13] &&
  last[at + 11] === matrix[14];

export class Differ {
  readonly states = new Rows<Uint32Array>(new Uint32Array(1024));
  readonly poses = new Rows<Float32Array>(new Float32Array(1024));
  /** What is new in this frame, if anything. */
  introductions: Required<Introductions> | undefined;
  private frame = 0;
  private adapter!: Adapter;
  private tracked = new WeakMap<object, Tracked>();
  private root: Tracked | undefined;
  private handles = 0;
  /** The last pose sent for each handle, 12 numbers each. */
  private lastPoses = new Rows<Float64Array>(new Float64Array(1024));
  /** The last walk's nodes in order. The next is mostly the same, and comparing is quicker than looking up. */
  private order: Tracked[] = [];
  private present = new Map<number, Tracked>();
  private seen = 0;
  private toDescribe: Tracked[] = [];
  private shapes: Shape[] = [];

  /** Forgets the last frame's rows. */
  begin(): void {
    this.frame++;
    this.states.length = this.poses.length = this.seen = 0;
    this.introductions = undefined;
  }

  walk(adapter: Adapter): void {
    this.adapter = adapter;
    try {
      adapter.walk(this.report);
      // After the walk, since a receptacle may name nodes that come later in it.
      for (const tracked of this.toDescribe) this.describe(tracked);
    } finally {
      this.toDescribe.length = 0;
    }
    if (this.seen < this.present.size) this.removeUnseen();
  }

  triangles(geometry: number): Triangles | undefined {
    return this.shapes[geometry - 1]?.triangles();
  }

  /** A node that has left the scene has no look. */
  look(handle: number): Look {
    const tracked = this.present.get(handle);
    return tracked ? this.adapter.look(tracked.node) : {};
  }

  private readonly report = (node: object, parent: number | undefined, reading: Reading): number => {
    // An app may show another scene, and that is handle 0 as well.
    const tracked = parent === undefined ? (this.root ??= this.track(node)) : this.find(node);
    if (tracked.seenIn === this.frame) return tracked.handle;
    const isNew = tracked.seenIn === 0;
    tracked.node = node;
    tracked.seenIn = this.frame;
    this.order[this.seen++] = tracked;
    if (tracked.flags === 0) this.present.set(tracked.handle, tracked);
    if (tracked.flags === 0 || (tracked.handle + this.frame) % DESCRIBE_FRAMES === 0) this.toDescribe.push(tracked);

    const flags = FLAG.present | reading.flags | tracked.avatar;
    const geometry = reading.shape ? (reading.shape.id ?? this.introduce(reading.shape)) : 0;
    const isSame =
      tracked.parent === (parent ?? 0) &&
      tracked.flags === flags &&
      tracked.geometry === geometry &&
      tracked.material === reading.material &&
      tracked.content === reading.content;
    if (!isSame) {
      tracked.parent = parent ?? 0;
      tracked.flags = flags;
      tracked.geometry = geometry;
      tracked.material = reading.material;
      tracked.content = reading.content;
      this.writeState(tracked);
    }
    if (this.movePose(tracked.handle, reading.matrix) || isNew) this.writePose(tracked.handle);
    return tracked.handle;
  };

  private find(node: object): Tracked {
    const expected = this.order[this.seen];
    if (expected?.node === node && expected !== this.root) return expected;
    let tracked = this.tracked.get(node);
    if (!tracked) this.tracked.set(node, (tracked = this.track(node)));
    return tracked;
  }

  private track(node: object): Tracked {
    const handle = this.handles++;
    const avatar = handle > 0 && this.adapter.isAvatar(node) ? FLAG.avatar : 0;
    this.lastPoses.extend(12);
    return {
      handle,
      node,
      avatar,
      seenIn: 0,
      described: "",
      parent: 0,
      flags: 0,
      geometry: 0,
      material: 0,
      content: 0,
    };
  }

  private removeUnseen(): void {
    this.order.length = this.seen;
    for (const tracked of this.present.values()) {
      if (tracked.seenIn === this.frame) continue;
      tracked.flags = 0;
      this.writeState(tracked);
      this.present.delete(tracked.handle);
    }
  }

  private writeState({ handle, parent, flags, geometry, material, content }: Tracked): void {
    const at = this.states.extend(STATE_ROW);
    const { values } = this.states;
    values[at] = handle;
    values[at + 1] = parent;
    values[at + 2] = flags;
    values[at + 3] = geometry;
    values[at + 4] = material;
    values[at + 5] = content;
  }

  /** Stores a pose, and tells whether it differs from the one before. NaN is the same as NaN. */
  private movePose(handle: number, matrix: Matrix): boolean {
    const last = this.lastPoses.values;
    if (isSamePose(last, handle * 12, matrix)) return false;
    let moved = false;
    for (let from = 0, at = handle * 12; from < 15; from++) {
      if ((from & 3) === 3) continue;
      const value = matrix[from];
      if (value !== last[at] && (value === value || last[at] === last[at])) {
        last[at] = value;
        moved = true;
      }
      at++;
    }
    return moved;
  }

  private writePose(handle: number): void {
    const at = this.poses.extend(POSE_ROW);
    const { values } = this.poses;
    const last = this.lastPoses.values;
    values[at] = handle;
    for (let index = 0; index < 12; index++) values[at + 1 + index] = last[handle * 12 + index];
  }

  private introduce(shape: Shape): number {
    const geometry: GeometryInfo = {
      id: this.shapes.push(shape),
      min: shape.min,
      max: shape.max,
      vertices: shape.vertices,
    };
    (this.introductions ??= { nodes: [], geometries: [] }).geometries.push(geometry);
    return (shape.id = geometry.id);
  }

  private describe(tracked: Tracked): void {
    const { name, kind, declares } = this.adapter.describe(tracked.node);
    const handlesOf = (nodes: object[]) => nodes.flatMap((node) => this.tracked.get(node)?.handle ?? []);
    const described = declares.map(({ role, by, accepts, spots }) => ({
      role,
      by,
      ...(spots && { spots: spots.filter((spot) => spot.every(Number.isFinite)) }),
      ...(accepts && { accepts: handlesOf(accepts) }),
    }));
    const summary = described.length > 0 ? JSON.stringify([name, kind, described]) : `${kind} ${name}`;
    if (summary === tracked.described) return;
    tracked.described = summary;
    const node: NodeInfo = { handle: tracked.handle, name: String(name).slice(0, 200), kind, declares: described };
    (this.introductions ??= { nodes: [], geometries: [] }).nodes.push(node);
  }
}
