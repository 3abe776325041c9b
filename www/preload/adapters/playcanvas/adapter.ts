// The adapter for PlayCanvas.
import type * as pc from "playcanvas";
import type { Look } from "../../../../pkg/protocol.d.ts";
import type { Adapter, Declared, Description, Matrix, Report, Triangles } from "../../scene/adapter.ts";
import { FLAG, isSky, newReading } from "../../scene/adapter.ts";
import { mix, mixColour, mixNumber } from "../../scene/hash.ts";
import { Instance, reportInstances } from "../../scene/instances.ts";
import { Revisions } from "../../scene/revisions.ts";
import { Shapes } from "../../scene/shapes.ts";
import { hexOf } from "../../scene/values.ts";
import { readElement, readMeshInstance } from "./hashes.ts";
import { lookOfElement, lookOfLight, lookOfMeshInstance } from "./looks.ts";

type Entity = pc.GraphNode & Partial<Pick<pc.Entity, "render" | "model" | "element" | "light" | "camera" | "button">>;
type Node = Entity | pc.MeshInstance | Instance<Entity | pc.MeshInstance>;

const PRIMITIVE_TRIANGLES = 4;
const CULLFACE_FRONT = 2;
/** By the engine's number for each type of 8 and 16 bits. */
const LARGEST_INTEGERS = [127, 255, 32767, 65535];

function trianglesOf(mesh: pc.Mesh): Triangles {
  const positions: number[] = [];
  const indices: number[] = [];
  mesh.getPositions(positions);
  mesh.getIndices(indices);
  // A quantised mesh gives its integers, which the graphics card would bring down to between -1 and 1.
  const element = mesh.vertexBuffer?.format.elements.find(({ name }) => name === "POSITION");
  const largest = (element?.normalize && LARGEST_INTEGERS[element.dataType]) || 1;
  return {
    positions: Float32Array.from(positions, (value) => value / largest),
    ...(indices.length > 0 && { indices: Uint32Array.from(indices) }),
  };
}

function rectangleOf({ calculatedWidth: width, calculatedHeight: height, pivot }: pc.ElementComponent): Triangles {
  const [left, bottom] = [-pivot.x * width, -pivot.y * height];
  const [right, top] = [left + width, bottom + height];
  return {
    positions: Float32Array.of(left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0),
    indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  };
}

export class PlayCanvasAdapter implements Adapter<Node> {
  readonly engine = "playcanvas";
  readonly version: string | undefined;
  private reading = newReading();
  private meshShapes = new Shapes(trianglesOf);
  private elementShapes = new Shapes(rectangleOf);
  private revisions = new Revisions(["update"]);
  /** The engine forgets it between sessions. */
  private camera: pc.Entity | null = null;

  constructor(private readonly app: pc.AppBase) {
    this.version = app.graphicsDevice.canvas.dataset?.engine?.split(" ").pop();
  }

  walk(report: Report<Node>): void {
    this.camera = this.app.xr?.camera ?? this.camera;
    // A destroyed application has no root.
    if (this.app.root) this.visit(this.app.root, undefined, report);
  }

  describe(node: Node): Description<Node> {
    if (node instanceof Instance || !("children" in node)) return { name: "", kind: "mesh", declares: [] };
    if (node === this.app.root) return { name: "", kind: "scene", declares: [] };
    const declares: Declared<Node>[] = [];
    if (node.button?.hasEvent("click") || node.element?.hasEvent("click"))
      declares.push({ role: "select", by: "click listener" });
    else if (node.element?.useInput) declares.push({ role: "listener", by: "useInput" });
    return { name: /^(Untitled|node_\d+)$/.test(node.name) ? "" : node.name, kind: kindOf(node), declares };
  }

  look(node: Node): Look {
    if (node instanceof Instance) return this.look(node.holder);
    if (!("children" in node)) return lookOfMeshInstance(node);
    if (node === this.app.root) return { colour: hexOf(this.camera?.camera?.clearColor) };
    const own = ownMeshOf(node);
    if (own) return lookOfMeshInstance(own);
    if (node.light) return lookOfLight(node.light);
    return node.element && isInWorld(node.element) ? lookOfElement(node.element) : {};
  }

  /** The engine makes nothing to show the player. */
  isAvatar(): boolean {
    return false;
  }

  countListeners(): number {
    const handlers = [this.app, this.app.xr, this.app.xr?.input] as unknown as {
      _callbacks?: Map<string, unknown[]>;
    }[];
    // Before 1.66 they are in a plain object.
    const lists = handlers.flatMap(({ _callbacks: all = new Map() } = {}) =>
      all instanceof Map ? [...all.values()] : Object.values(all),
    );
    return lists.flat().length;
  }

  worldFromReference(): Matrix | undefined {
    return this.camera?.parent?.getWorldTransform().data;
  }

  referenceSpace(): unknown {
    return (this.app.xr as { _referenceSpace?: unknown } | null)?._referenceSpace;
  }

  private visit(entity: Entity, parent: number | undefined, report: Report<Node>): void {
    const { reading } = this;
    const { element, light, enabled } = entity;
    const drawer = entity.render ?? entity.model;
    const instances = drawer?.meshInstances;
    const isDrawn = enabled && drawer?.enabled === true;
    const own = ownMeshOf(entity, instances);
    let handle;
    if (own) {
      handle = this.reportMesh(entity, own, isDrawn, parent, report);
    } else {
      this.readNode(entity, enabled);
      if (parent === undefined)
        reading.material = mixColour(mixColour(0, this.camera?.camera?.clearColor), this.app.scene.ambientLight);
      else if (light) reading.material = mixNumber(mixColour(0, light.color), light.enabled ? light.intensity : 0);
      else if (element && isInWorld(element)) this.readElement(element);
      handle = report(entity, parent, reading);
      if (instances) for (const instance of instances) this.reportMesh(instance, instance, isDrawn, handle, report);
    }
    for (const child of entity.children) this.visit(child, handle, report);
  }

  private readNode(node: pc.GraphNode, isVisible: boolean): void {
    const { reading } = this;
    reading.matrix = node.getWorldTransform().data;
    reading.flags = isVisible ? FLAG.visible : 0;
    reading.shape = undefined;
    reading.material = reading.content = 0;
  }

  private readElement(element: pc.ElementComponent): void {
    const size = mixNumber(mixNumber(0, element.calculatedWidth), element.calculatedHeight);
    this.reading.shape = this.elementShapes.get(element, size);
    readElement(element, this.reading);
    if (!element.enabled) this.reading.flags = 0;
  }

  private reportMesh(
    node: Entity | pc.MeshInstance,
    instance: pc.MeshInstance,
    isDrawn: boolean,
    parent: number | undefined,
    report: Report<Node>,
  ): number {
    const { reading } = this;
    const { mesh, instancingData } = instance;
    this.readNode(instance.node, isDrawn && instance.visible);
    if (mesh) {
      reading.content = mix(this.revisions.of(mesh), mesh.primitive[0].count);
      reading.shape = this.meshShapes.get(mesh, reading.content);
      readMeshInstance(instance, reading);
      const isBackdrop = instance.material?.cull === CULLFACE_FRONT && isSky(reading);
      if (isBackdrop || mesh.primitive[0].type < PRIMITIVE_TRIANGLES) reading.flags |= FLAG.intangible;
    }
    const buffer = instancingData?.vertexBuffer;
    // Only the default format, one matrix for each instance, says where they are.
    if (!instancingData || buffer?.format.size !== 64) return report(node, parent, reading);
    const storage: unknown = buffer.storage;
    const matrices = storage instanceof Float32Array ? storage : new Float32Array(storage as ArrayBuffer);
    return reportInstances(
      node,
      parent,
      reading,
      { count: instancingData.count, matrices, colours: undefined, numbersPerColour: 0 },
      report,
    );
  }
}

/** An entity that draws just one mesh, at its own place, is that mesh. */
function ownMeshOf(
  entity: Entity,
  instances = (entity.render ?? entity.model)?.meshInstances,
): pc.MeshInstance | undefined {
  return instances?.length === 1 && instances[0].node === entity ? instances[0] : undefined;
}

const isInWorld = (element: pc.ElementComponent) => element.type !== "group" && !element.screen?.screen?.screenSpace;

function kindOf(entity: Entity): string {
  const type = (entity.render ?? entity.model)?.type;
  if (type) return type === "asset" ? "mesh" : type;
  if (entity.element && entity.element.type !== "group") return entity.element.type;
  if (entity.light) return "light";
  return entity.camera ? "camera" : "group";
}
