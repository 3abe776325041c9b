// The adapter for three.js, which those for A-Frame and React Three Fiber extend.
import type * as THREE from "three";
import type { Look } from "../../../../pkg/protocol.d.ts";
import { wrap } from "../../native.ts";
import type { Adapter, Declared, Description, Matrix, Reading, Report } from "../../scene/adapter.ts";
import { FLAG, isCanvas, isSky, newReading } from "../../scene/adapter.ts";
import { mix, mixNumbers, mixText } from "../../scene/hash.ts";
import { Instance, reportInstances, tintOf } from "../../scene/instances.ts";
import { Region } from "../../scene/panels.ts";
import { Shapes } from "../../scene/shapes.ts";
import { type Batch, Batches, isBatch, tintInBatch } from "./batches.ts";
import { hasFaces, mixFaceColours, revisionOfFaces, trianglesOfFaces } from "./faces.ts";
import { instancesOf, kindOf, revisionOf, trianglesOf, versionOf } from "./geometry.ts";
import { readLight, readMaterial, readScene } from "./hashes.ts";
import { lookOfLight, lookOfMaterials, lookOfScene } from "./looks.ts";
import { type MeshUiText, isMeshUiText, meshOfText } from "./mesh-ui.ts";
import { reportPanel } from "./panels.ts";
import { Skins } from "./skins.ts";
import { type Sort, sortOf } from "./sorts.ts";
import type { Node, Thing } from "./things.ts";
import { readSprite } from "./sprites.ts";
import { type TroikaText, isTroikaText, lookOfTroikaText, readTroikaText } from "./troika.ts";
import {
  type Component,
  isComponent,
  isDrawnForComponents,
  isSpared,
  isUikitText,
  lookOfComponent,
  readComponent,
} from "./uikit.ts";
import type { ThreeWatch } from "./watch.ts";

const BACK_SIDE = 1;

export class ThreeAdapter implements Adapter<Node> {
  readonly engine: string = "three";
  private reading = newReading();
  private shapes = new Shapes(trianglesOf);
  private faceShapes = new Shapes(trianglesOfFaces);
  private batches = new Batches();
  private skins = new Skins();
  /** Nothing aims at the player's own hands, which bend all the time. */
  private avatars = new WeakSet<object>();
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
    if (node instanceof Region) return { name: "", kind: node.control.kind, declares: [] };
    if (node instanceof Instance) {
      const { holder } = node;
      // Stored files know a batch as one object, by its name.
      return { name: isBatch(holder) ? this.nameOf(holder) : "", kind: kindOf(holder.geometry!), declares: [] };
    }
    if (node.isMesh || node.isSprite) this.watchRaycasts(node);
    return { name: this.nameOf(node), kind: this.kindOf(node), declares: this.declarations(node) };
  }

  look(node: Node): Look {
    if (node instanceof Region) return { text: node.text };
    if (node instanceof Instance) {
      const { holder, index } = node;
      const tint = isBatch(holder)
        ? tintInBatch(holder, index)
        : tintOf(instancesOf(holder as THREE.InstancedMesh), index);
      return lookOfMaterials(holder.material, holder.geometry, tint);
    }
    if (node.isScene) return lookOfScene(node as THREE.Scene);
    if (node.isLight) return lookOfLight(node as THREE.Light);
    if (node.isInstancedMesh || isBatch(node)) return {};
    if (isTroikaText(node)) return lookOfTroikaText(node);
    if (isComponent(node)) return lookOfComponent(node);
    if (isMeshUiText(node))
      return { ...lookOfMaterials(meshOfText(node)?.material), texture: undefined, text: String(node.content ?? "") };
    const look = lookOfMaterials(node.material, node.geometry);
    return typeof node.text === "string" && node.geometry ? { ...look, text: node.text } : look;
  }

  isAvatar(node: Node): boolean {
    if (node instanceof Region) return false;
    const isAvatar = this.isToolkitMade(node instanceof Instance ? node.holder : node);
    if (isAvatar) this.avatars.add(node);
    return isAvatar;
  }

  worldFromReference(): Matrix | undefined {
    return this.watch.camera?.parent?.matrixWorld.elements;
  }

  referenceSpace(): unknown {
    // Before r112 it is private, and is the one that the app last asked for.
    return this.watch.manager?.getReferenceSpace?.();
  }

  countListeners(): number {
    const dispatchers: unknown[] = [this.watch.manager];
    for (const scene of this.watch.scenes) scene.traverse((object) => dispatchers.push(object));
    const byType = dispatchers.map((each) => (each as { _listeners?: Record<string, unknown[]> })?._listeners ?? {});
    return byType.flatMap((lists) => Object.values(lists).flat()).length;
  }

  protected nameOf(object: Thing): string {
    // The glTF loader numbers the meshes that have no name.
    return typeof object.name === "string" && !/^mesh_\d+(_\d+)*$/.test(object.name) ? object.name : "";
  }

  protected kindOf(object: Thing): string {
    if (typeof object.text === "string" || isUikitText(object)) return "text";
    // As its mesh was called in stored files.
    if (isMeshUiText(object)) return "mesh";
    if (object.isMesh && !object.isInstancedMesh && !isBatch(object)) return kindOf(object.geometry!);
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
    const { isInstancedMesh, children } = object;
    if (isInstancedMesh && isDrawnForComponents(object)) return;
    const sort = sortOf(object);
    const isShown = isParentShown && (object.visible || (sort === "uikit" && isSpared(object as Component)));
    const drawn = sort === "mesh-ui" ? meshOfText(object as MeshUiText) : object;
    reading.matrix = object.matrixWorld.elements;
    // Unlike `visible`, an object's layers say nothing about its children.
    reading.flags = isShown && object.layers.mask & this.watch.layers ? FLAG.visible : 0;
    reading.shape = undefined;
    reading.material = reading.content = 0;
    const geometry = drawn?.geometry;
    if (geometry) this.readDrawn(drawn, geometry, sort);
    else if (object.isLight) readLight(object as THREE.Light, reading);
    else if (parent === undefined) readScene(object as THREE.Scene, reading);
    if (sort === "mesh-ui") reading.content = mixText(0, String((object as MeshUiText).content ?? ""));
    this.readExtras(object, reading);
    let handle;
    if (isInstancedMesh)
      handle = reportInstances(object, parent, reading, instancesOf(object as THREE.InstancedMesh), report);
    else if (sort === "batch") handle = this.batches.report(object as Batch, parent, reading, report);
    else {
      handle = report(object, parent, reading);
      if (reading.flags & FLAG.canvas) reportPanel(object, handle, reading, report);
    }
    for (let index = 0; index < children.length; index++) {
      if (children[index] !== drawn) this.visit(children[index], handle, isShown, report);
    }
  }

  private readDrawn(object: Thing, geometry: THREE.BufferGeometry, sort: Sort): void {
    const { reading } = this;
    const { attributes } = geometry;
    // An app may keep anything in a group's `geometry`.
    if (!attributes && !hasFaces(geometry)) return;
    if (sort !== "batch") this.readGeometry(object, geometry, attributes);
    // Troika makes its material when it is asked for it.
    const material = sort === "troika" ? undefined : object.material;
    let isDrawn = false;
    if (sort === "troika") isDrawn = readTroikaText(object as unknown as TroikaText, reading);
    else if (!Array.isArray(material)) isDrawn = readMaterial(material, reading);
    else for (const part of material) isDrawn = readMaterial(part, reading) || isDrawn;
    if (sort === "uikit") return readComponent(object as Component, reading.flags !== 0, isDrawn, reading);
    if (sort === "sprite") readSprite(object as THREE.Sprite, reading);
    else if (sort === "skin" && !this.avatars.has(object)) this.skins.read(object as THREE.SkinnedMesh, reading);
    if (material && typeof object.text === "string") reading.content = mixText(reading.content, object.text);
    if (!isDrawn) reading.flags = 0;
    const isAimedAt = this.aimedAt.has(object);
    if (isAimedAt) {
      reading.flags |= FLAG.aimedAt;
      if (isCanvas((material as THREE.MeshBasicMaterial | undefined)?.map?.image)) reading.flags |= FLAG.canvas;
    }

    const isBackdrop = (material as THREE.Material | undefined)?.side === BACK_SIDE && isSky(reading);
    // Wide lines are meshes with these attributes.
    const isLine = attributes?.instanceStart !== undefined || attributes?.previous !== undefined;
    // Most sprites are halos and sparks, which stop no ray.
    const isSolid = sort === "sprite" ? isAimedAt : sort !== "group";
    if (!isSolid || isBackdrop || isLine) reading.flags |= FLAG.intangible;
  }

  private readGeometry(
    { morphTargetInfluences }: Thing,
    geometry: THREE.BufferGeometry,
    attributes: THREE.NormalBufferAttributes | undefined,
  ): void {
    const { reading } = this;
    if (attributes) {
      const revision = revisionOf(attributes, geometry.drawRange);
      reading.shape = this.shapes.get(geometry, revision);
      reading.content = mix(mix(revision, versionOf(attributes.color)), versionOf(attributes.uv));
    } else if (hasFaces(geometry)) {
      const revision = revisionOfFaces(geometry);
      reading.shape = this.faceShapes.get(geometry, revision);
      reading.content = mixFaceColours(revision, geometry);
    }
    if (morphTargetInfluences) reading.content = mixNumbers(reading.content, morphTargetInfluences);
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
