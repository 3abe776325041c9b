// The adapter for three.js, which those for A-Frame and React Three Fiber extend.
import type * as THREE from "three";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { wrap } from "../../native.ts";
import type { Adapter, Declared, Description, Matrix, Reading, Report } from "../../scene/adapter.ts";
import { FLAG, isCanvas, isSky, newReading } from "../../scene/adapter.ts";
import { mix, mixNumbers, mixText } from "../../scene/hash.ts";
import { Instance, reportInstances, tintOf } from "../../scene/instances.ts";
import { Shapes } from "../../scene/shapes.ts";
import { instancesOf, kindOf, revisionOf, trianglesOf, versionOf } from "./geometry.ts";
import { readLight, readMaterial, readScene } from "./hashes.ts";
import { lookOfLight, lookOfMaterials, lookOfScene } from "./looks.ts";
import { isMeshUiText, meshOfText } from "./mesh-ui.ts";
import { isTroikaText, lookOfTroikaText, readTroikaText } from "./troika.ts";
import { isComponent, isDrawnForComponents, isSpared, isUikitText, lookOfComponent, readComponent } from "./uikit.ts";
import type { ThreeWatch } from "./watch.ts";

const BACK_SIDE = 1;

/** Any object of a scene. */
export type Thing = THREE.Object3D &
  Partial<Pick<THREE.InstancedMesh, "geometry" | "material" | "morphTargetInfluences">> & {
    [flag in `is${"Mesh" | "InstancedMesh" | "Line" | "Points" | "Sprite" | "Light" | "Scene" | "Camera"}`]?: boolean;
  } & { text?: unknown };

export type Node = Thing | Instance<Thing>;

export class ThreeAdapter implements Adapter<Node> {
  readonly engine: string = "three";
  private reading = newReading();
  private shapes = new Shapes(trianglesOf);
  private aimedAt = new WeakSet<object>();
  private watchedPrototypes = new Set<object>();

  constructor(protected readonly watch: ThreeWatch) {}

  get version(): string | undefined {
    return this.watch.revision && `r${this.watch.revision}`;
  }

  walk(report: Report<Node>): void {
    const scenes = this.watch.takeScenes();
    for (let index = 0; index < scenes.length; index++) this.visit(scenes[index], index ? 0 : undefined, true, report);
  }

  describe(node: Node): Description<Node> {
    if (node instanceof Instance) return { name: "", kind: kindOf(node.holder.geometry!), declares: [] };
    if (node.isMesh) this.watchRaycasts(node);
    return { name: this.nameOf(node), kind: this.kindOf(node), declares: this.declarations(node) };
  }

  look(node: Node): Look {
    if (node instanceof Instance) {
      const { holder, index } = node;
      return lookOfMaterials(
        holder.material,
        holder.geometry,
        tintOf(instancesOf(holder as THREE.InstancedMesh), index),
      );
    }
    if (node.isScene) return lookOfScene(node as THREE.Scene);
    if (node.isLight) return lookOfLight(node as THREE.Light);
    if (node.isInstancedMesh) return {};
    if (isTroikaText(node)) return lookOfTroikaText(node);
    if (isComponent(node)) return lookOfComponent(node);
    if (isMeshUiText(node))
      return { ...lookOfMaterials(meshOfText(node)?.material), texture: undefined, text: String(node.content ?? "") };
    const look = lookOfMaterials(node.material, node.geometry);
    return typeof node.text === "string" && node.geometry ? { ...look, text: node.text } : look;
  }

  isAvatar(node: Node): boolean {
    return this.isToolkitMade(node instanceof Instance ? node.holder : node);
  }

  worldFromReference(): Matrix | undefined {
    return this.watch.camera?.parent?.matrixWorld.elements;
  }

  referenceSpace(): unknown {
    return this.watch.renderer?.xr.getReferenceSpace();
  }

  protected nameOf(object: Thing): string {
    // The glTF loader numbers the meshes that have no name.
    return typeof object.name === "string" && !/^mesh_\d+(_\d+)*$/.test(object.name) ? object.name : "";
  }

  protected kindOf(object: Thing): string {
    if (typeof object.text === "string" || isUikitText(object)) return "text";
    // As its mesh was called in stored files.
    if (isMeshUiText(object)) return "mesh";
    if (object.isMesh && !object.isInstancedMesh) return kindOf(object.geometry!);
    if (object.isLine) return "line";
    if (object.isPoints) return "points";
    if (object.isSprite) return "sprite";
    if (object.isLight) return "light";
    if (object.isCamera) return "camera";
    return object.isScene ? "scene" : "group";
  }

  protected declarations(_object: Thing): Declared<Node>[] {
    return [];
  }

  /** The groups of the controllers and hands, their joints, and the models and pointers of three.js's add-ons. */
  protected isToolkitMade(object: Thing): boolean {
    const { inputGroups } = this.watch;
    if (
      inputGroups.has(object) ||
      (object.parent && inputGroups.has(object.parent) && "joints" in object.parent && isJoint(object))
    ) {
      return true;
    }
    for (let above: Thing | null = object; above; above = above.parent) {
      if ("motionController" in above || "pointerGeometry" in above) return true;
    }
    return false;
  }

  /** Adds what a toolkit knows of an object's look. */
  protected readExtras(_object: Thing, _reading: Reading): void {}

  private visit(object: Thing, parent: number | undefined, isParentShown: boolean, report: Report<Node>): void {
    const { reading } = this;
    if (object.isInstancedMesh && isDrawnForComponents(object)) return;
    const isShown = isParentShown && (object.visible || (isComponent(object) && isSpared(object)));
    const standsFor = isMeshUiText(object) ? meshOfText(object) : undefined;
    reading.matrix = object.matrixWorld.elements;
    reading.flags = isShown ? FLAG.visible : 0;
    reading.shape = undefined;
    reading.material = reading.content = 0;
    if (object.geometry?.attributes) this.readDrawn(object, object.geometry);
    else if (isMeshUiText(object)) this.readMeshUiText(object.content, standsFor);
    else if (object.isLight) readLight(object as THREE.Light, reading);
    else if (parent === undefined) readScene(object as THREE.Scene, reading);
    this.readExtras(object, reading);
    const handle = object.isInstancedMesh
      ? reportInstances(object, parent, reading, instancesOf(object as THREE.InstancedMesh), report)
      : report(object, parent, reading);
    const { children } = object;
    for (let index = 0; index < children.length; index++) {
      if (children[index] !== standsFor) this.visit(children[index], handle, isShown, report);
    }
  }

  private readMeshUiText(text: unknown, mesh: Thing | undefined): void {
    if (mesh?.geometry) this.readDrawn(mesh, mesh.geometry);
    this.reading.content = mixText(0, String(text ?? ""));
  }

  private readDrawn(object: Thing, geometry: THREE.BufferGeometry): void {
    const { reading } = this;
    const { morphTargetInfluences } = object;
    const revision = revisionOf(geometry);
    reading.shape = this.shapes.get(geometry, revision);
    reading.content = mix(mix(revision, versionOf(geometry.attributes.color)), versionOf(geometry.attributes.uv));
    if (morphTargetInfluences) reading.content = mixNumbers(reading.content, morphTargetInfluences);
    // Troika makes its material when it is asked for it.
    const material = isTroikaText(object) ? undefined : object.material;
    let isDrawn = false;
    if (Array.isArray(material)) for (const part of material) isDrawn = readMaterial(part, reading) || isDrawn;
    else isDrawn = isTroikaText(object) ? readTroikaText(object, reading) : readMaterial(material, reading);
    if (isComponent(object)) return readComponent(object, reading.flags !== 0, isDrawn, reading);
    if (material && typeof object.text === "string") reading.content = mixText(reading.content, object.text);
    if (!isDrawn) reading.flags = 0;
    if (this.aimedAt.has(object)) {
      reading.flags |= FLAG.aimedAt;
      if (isCanvas((material as THREE.MeshBasicMaterial | undefined)?.map?.image)) reading.flags |= FLAG.canvas;
    }

    const isBackdrop = (material as THREE.Material | undefined)?.side === BACK_SIDE && isSky(reading);
    // Wide lines are meshes with these attributes.
    const isLine = geometry.attributes.instanceStart !== undefined || geometry.attributes.previous !== undefined;
    if (!object.isMesh || isBackdrop || isLine) reading.flags |= FLAG.intangible;
  }

  /** A raycaster calls `raycast` on each object that it is given, which shows what the app aims at. */
  private watchRaycasts(mesh: Thing): void {
    const { aimedAt, watchedPrototypes } = this;
    let prototype = Object.getPrototypeOf(mesh);
    while (prototype && !Object.hasOwn(prototype, "raycast")) prototype = Object.getPrototypeOf(prototype);
    if (!prototype || watchedPrototypes.has(prototype)) return;
    watchedPrototypes.add(prototype);
    wrap<object>(
      prototype,
      "raycast",
      (original) =>
        function (raycaster, hits) {
          if (!aimedAt.has(this)) aimedAt.add(this);
          return original.call(this, raycaster, hits);
        },
    );
  }
}

const isJoint = (object: Thing) =>
  Object.values((object.parent as THREE.XRHandSpace).joints).includes(object as THREE.XRJointSpace);
