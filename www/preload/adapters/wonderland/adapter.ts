// Wonderland Engine keeps its transforms in a texture, which no draw call gives away, so it is read by its own API.
import { mat4 } from "gl-matrix";
import type { Look } from "../../../../pkg/protocol.d.ts";
import {
  type Adapter,
  type Description,
  FLAG,
  type Matrix,
  type Reading,
  type Report,
  type Shape,
} from "../../scene/adapter.ts";
import { isSky, newReading } from "../../scene/adapter.ts";
import { mixNumbers, mixText, serialOf } from "../../scene/hash.ts";
import { Shapes, measure } from "../../scene/shapes.ts";
import { colourAt, hexOf, opacityOf } from "../../scene/values.ts";
import type { Component, Engine, Material, Mesh, Object3D } from "./api.ts";

const POSITION = 0;

/** The editor's template leaves the engine in this global. */
export function findWonderland(): Engine | undefined {
  const engine = (window as { WL?: Engine }).WL;
  return engine?.xr && engine.scene?.activeViews ? engine : undefined;
}

const [position, rotation, scaling] = [3, 4, 3].map((length) => new Float32Array(length));

function poseOf(out: mat4, object: Object3D): mat4 {
  return mat4.fromRotationTranslationScale(
    out,
    object.getRotationWorld(rotation),
    object.getPositionWorld(position),
    object.getScalingWorld(scaling),
  );
}

const colourOf = (material?: Material | null) => material?.diffuseColor ?? material?.albedoColor ?? material?.color;
const isDrawn = ({ type }: Component) => type === "mesh" || type === "text";

function trianglesOf(mesh: Mesh) {
  const positions = mesh.attribute(POSITION)?.get(0, new Float32Array(3 * mesh.vertexCount));
  return positions && { positions, indices: mesh.indexData?.length ? Uint32Array.from(mesh.indexData) : undefined };
}

/** An object is a group, and each of its meshes and texts a node in it. */
type Node = Object3D | Component | Engine;

export class WonderlandAdapter implements Adapter<Node> {
  readonly engine = "wonderland";
  readonly version: string | undefined;
  private shapes = new Shapes(trianglesOf);
  private texts = new WeakMap<Component, { text: string; shape: Shape | undefined }>();
  private reading = { ...newReading(), matrix: mat4.create() };
  private rig = mat4.create();

  constructor(private readonly wonderland: Engine) {
    const { runtimeVersion: version } = wonderland;
    this.version = version && `${version.major}.${version.minor}.${version.patch}`;
  }

  walk(report: Report<Node>): void {
    report(this.wonderland, undefined, { ...newReading(), flags: FLAG.visible });
    const { reading } = this;
    const visit = (object: Object3D, parent: number) => {
      poseOf(reading.matrix, object);
      Object.assign(reading, { flags: FLAG.visible, shape: undefined, material: 0, content: 0 });
      const handle = report(object, parent, reading);
      for (const component of object.getComponents())
        if (isDrawn(component)) report(component, handle, this.read(component));
      for (const child of object.children) visit(child, handle);
    };
    for (const object of this.wonderland.scene.children) visit(object, 0);
  }

  private read(component: Component): Reading {
    const { reading } = this;
    const { mesh, material, text } = component;
    const texture = material?.diffuseTexture ?? material?.flatTexture;
    reading.shape = mesh ? this.shapes.get(mesh, 0) : this.shapeOfText(component, text ?? "");
    reading.material = mixNumbers(0, colourOf(material) ?? []);
    reading.content = mixText(texture ? serialOf(texture) : 0, text ?? "");
    reading.flags = (component.active ? FLAG.visible : 0) | (isSky(reading) ? FLAG.intangible : 0);
    return reading;
  }

  private shapeOfText(component: Component, text: string): Shape | undefined {
    if (this.texts.get(component)?.text !== text) {
      const [left, bottom, right, top] = (text && component.getBoundingBox?.()) || [];
      const positions = Float32Array.of(left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0);
      this.texts.set(component, {
        text,
        shape: measure(() => ({ positions, indices: Uint32Array.of(0, 1, 2, 0, 2, 3) })),
      });
    }
    return this.texts.get(component)!.shape;
  }

  describe(node: Node): Description<Node> {
    if ("scene" in node && node === this.wonderland) return { name: "", kind: "scene", declares: [] };
    if (!("getComponents" in node)) return { name: "", kind: (node as Component).type, declares: [] };
    const isTarget = node.getComponents().some(({ type }) => type === "cursor-target");
    // The editor calls what has not been named after its number.
    const name = node.name.replace(/^object_\d+$/, "");
    return { name, kind: "group", declares: isTarget ? [{ role: "listener", by: "cursor-target" }] : [] };
  }

  look(node: Node): Look {
    const { material, text } =
      "getComponents" in node || node === this.wonderland ? ({} as Component) : (node as Component);
    const colour = colourOf(material);
    return { text, colour: colour && hexOf(colourAt(colour, 0)), opacity: opacityOf(colour?.[3]) };
  }

  isAvatar(): boolean {
    return false;
  }

  /** An eye's object has the pose that the headset gives, under whatever the app moves the player by. */
  worldFromReference(): Matrix | undefined {
    const holder = this.wonderland.scene.activeViews[0]?.object.parent;
    return holder ? poseOf(this.rig, holder) : undefined;
  }

  referenceSpace(): unknown {
    return this.wonderland.xr?.currentReferenceSpace;
  }
}
