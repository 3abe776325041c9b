// An adapter that the app supplies, as `window.ghosthandAdapter`. docs/engines.md describes it.
import type { Look, Role } from "../../../pkg/protocol.d.ts";
import { parseColour } from "../drawing/canvas/styles.ts";
import type { Adapter, Description, Matrix, Report, Shape } from "../scene/adapter.ts";
import { FLAG, IDENTITY, newReading } from "../scene/adapter.ts";
import { mixNumber, mixText } from "../scene/hash.ts";
import { measure } from "../scene/shapes.ts";
import { opacityOf, pictureName, unlessBlack } from "../scene/values.ts";

export interface UserAdapter {
  name?: string;
  /** Everything in the scene, asked for once a frame. */
  objects(): Iterable<UserObject>;
  /** From the reference space to the world, for an app that moves the player by a matrix of its own. */
  rig?(): Matrix;
}

export interface UserObject {
  /** Any value that stays the same for one object. */
  key: unknown;
  name?: string;
  /** The key of an object that came earlier. */
  parent?: unknown;
  /** To the world: 16 numbers, column-major. */
  matrix: Matrix;
  /** Its width, height and depth before the matrix, as a box around its origin. A group has none. */
  size?: ArrayLike<number>;
  visible?: boolean;
  /** Anything that JSON can hold and that changes when its look does. */
  look?: unknown;
  /** The words that the player reads on it. */
  text?: string;
  /** A CSS colour. */
  colour?: string;
  /** The CSS colour of the light that it gives off. */
  glow?: string;
  /** From 0 to 1. */
  opacity?: number;
  /** The address or name of its picture. */
  texture?: string;
  /** The player's own hand, laser or marker. */
  avatar?: boolean;
  role?: Role;
}

const ROLES = ["select", "poke", "manipulate", "custom", "receptacle", "teleport", "blocker", "listener"];
/** The corners are numbered by their sides: 1 for +x, 2 for +y, 4 for +z. */
const BOX = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];

interface Node {
  object?: UserObject;
  handle: number;
}

export const findUserAdapter = () => (window as { ghosthandAdapter?: UserAdapter | "webgl" }).ghosthandAdapter;

export class CustomAdapter implements Adapter<Node> {
  readonly engine: string;
  readonly version = undefined;
  private root: Node = { handle: 0 };
  private nodes = new Map<unknown, Node>();
  private boxes = new Map<string, Shape | undefined>();

  constructor(private readonly user: UserAdapter) {
    this.engine = String(user.name ?? "custom").slice(0, 40);
    if (typeof user.objects !== "function") throw new TypeError("ghosthandAdapter.objects must be a function.");
  }

  walk(report: Report<Node>): void {
    const reading = { ...newReading(), flags: FLAG.visible };
    report(this.root, undefined, reading);
    for (const object of this.user.objects()) {
      check(object);
      const parent = object.parent == null ? this.root : this.nodes.get(object.parent);
      if (!parent) throw new TypeError(`The parent of ${label(object)} must come before it.`);
      if (!this.nodes.has(object.key)) this.nodes.set(object.key, { handle: 0 });
      const node = this.nodes.get(object.key)!;
      node.object = object;
      reading.matrix = object.matrix;
      reading.flags = object.visible === false ? 0 : FLAG.visible;
      reading.shape = object.size && this.box(object.size);
      reading.material = mixString(mixString(mixString(0, JSON.stringify(object.look)), object.colour), object.glow);
      if (typeof object.opacity === "number") reading.material = mixNumber(reading.material, object.opacity);
      reading.content = mixString(mixString(0, object.text), object.texture);
      node.handle = report(node, parent.handle, reading);
    }
  }

  describe({ object }: Node): Description<Node> {
    if (!object) return { name: "", kind: "scene", declares: [] };
    const declares = object.role ? [{ role: object.role, by: "ghosthandAdapter" }] : [];
    return { name: object.name ?? "", kind: object.size ? "box" : "group", declares };
  }

  look({ object }: Node): Look {
    const hexOf = (css: unknown) => (typeof css === "string" ? parseColour(css).hex : undefined);
    return {
      text: typeof object?.text === "string" ? object.text : undefined,
      colour: hexOf(object?.colour),
      glow: unlessBlack(hexOf(object?.glow)),
      opacity: opacityOf(object?.opacity),
      texture: pictureName(object?.texture),
    };
  }

  isAvatar({ object }: Node): boolean {
    return object?.avatar === true;
  }

  worldFromReference(): Matrix {
    return this.user.rig?.() ?? IDENTITY;
  }

  private box(size: ArrayLike<number>): Shape | undefined {
    const key = `${size[0]} ${size[1]} ${size[2]}`;
    if (!this.boxes.has(key)) {
      const corner = (index: number) => ((Math.floor(index / 3) >> (index % 3)) & 1 ? 0.5 : -0.5) * size[index % 3];
      const positions = Float32Array.from({ length: 24 }, (_, index) => corner(index));
      this.boxes.set(
        key,
        measure(() => ({ positions, indices: Uint32Array.from(BOX) })),
      );
    }
    return this.boxes.get(key);
  }
}

/** An adapter may pass on the app's own objects, whose fields of these names can hold anything. */
const mixString = (hash: number, value: unknown) => (typeof value === "string" ? mixText(hash, value) : hash);

const label = (object: UserObject) => (object?.name ? `"${object.name}"` : "an object");

function check(object: UserObject): void {
  if (object?.key == null) throw new TypeError(`There is no key for ${label(object)}.`);
  if (object.matrix?.length !== 16) throw new TypeError(`The matrix of ${label(object)} must have 16 numbers.`);
  if (object.size && object.size.length !== 3) throw new TypeError(`The size of ${label(object)} must have 3 numbers.`);
  if (object.role && !ROLES.includes(object.role)) {
    throw new TypeError(`The role of ${label(object)} must be one of ${ROLES.join(", ")}.`);
  }
}
