// The adapter for Babylon.js, in either handedness.
import type * as BABYLON from "@babylonjs/core";
import { mat4 } from "gl-matrix";
import type { Hand, Look } from "../../../../pkg/protocol.d.ts";
import type { Adapter, Description, Matrix, Ray, Report, Triangles } from "../../scene/adapter.ts";
import { FLAG, IDENTITY, isSky, newReading, rayAlongZ } from "../../scene/adapter.ts";
import { mix } from "../../scene/hash.ts";
import { Instance, type InstanceData, reportInstances, tintOf } from "../../scene/instances.ts";
import { type Face, Region, reportControls } from "../../scene/panels.ts";
import { Revisions } from "../../scene/revisions.ts";
import { Shapes } from "../../scene/shapes.ts";
import { hashLight, hashScene, readMesh, uploads } from "./hashes.ts";
import { lookOfLight, lookOfMesh, lookOfScene } from "./looks.ts";
import { controlOf, declarationsOf, featureOf, isMadeForPlayer, panelOf } from "./toolkit.ts";
import type { BabylonWatch, Experience } from "./watch.ts";

type Node = BABYLON.Scene | BABYLON.Node | Instance<BABYLON.Node> | Region;

/** Any node, with the private fields that spare us a new array in each frame. */
type Thing = BABYLON.Node & Partial<Pick<BABYLON.InstancedMesh, "sourceMesh">>;
const childrenOf = (node: BABYLON.Node) => (node as unknown as { _children: Thing[] | null })._children;

const isMesh = (node: BABYLON.Node): node is BABYLON.Mesh => (node as BABYLON.Mesh).isNearPickable !== undefined;
const isLight = (node: BABYLON.Node): node is BABYLON.Light => (node as BABYLON.Light).diffuse !== undefined;
const isLines = (mesh: BABYLON.AbstractMesh) => (mesh as BABYLON.LinesMesh).intersectionThreshold !== undefined;

function trianglesOf(geometry: BABYLON.Geometry): Triangles | undefined {
  const positions = geometry.getVerticesData("position");
  const indices = geometry.getIndices();
  if (!positions) return undefined;
  return { positions: Float32Array.from(positions), ...(indices?.length && { indices: Uint32Array.from(indices) }) };
}

function faceOf({ geometry }: BABYLON.Mesh): Face | undefined {
  const [triangles, uv] = [geometry && trianglesOf(geometry), geometry?.getVerticesData("uv")];
  return triangles && uv
    ? { ...triangles, shares: Array.from(uv, (value, at) => (at % 2 ? 1 - value : value)) }
    : undefined;
}

function instancesOf(node: BABYLON.Node): InstanceData | undefined {
  const matrices = isMesh(node) && node.hasThinInstances && node._thinInstanceDataStorage.matrixData;
  if (!matrices) return undefined;
  const data = node._userThinInstanceBuffersStorage?.data;
  return { count: node.thinInstanceCount, matrices, colours: data?.instanceColor ?? data?.color, numbersPerColour: 4 };
}

export class BabylonAdapter implements Adapter<Node> {
  readonly engine = "babylon";
  readonly version: string | undefined;
  private reading = newReading();
  private shapes = new Shapes(trianglesOf);
  private revisions = new Revisions(["_notifyUpdate"]);
  private rig = new Float32Array(16);
  private scale = new Float32Array(3);

  constructor(
    private readonly watch: BabylonWatch,
    private experience: Experience,
  ) {
    this.version = (this.scene.getEngine().constructor as { Version?: string }).Version;
  }

  private get scene(): BABYLON.Scene {
    return this.experience.manager.scene;
  }

  walk(report: Report<Node>): void {
    // An app may enter again with another scene.
    if (!this.experience.manager.inXRSession) this.experience = this.watch.find() ?? this.experience;
    const { reading, scene } = this;
    reading.matrix = IDENTITY;
    reading.flags = FLAG.visible;
    reading.shape = undefined;
    reading.material = hashScene(scene);
    reading.content = 0;
    report(scene, undefined, reading);
    for (const node of scene.rootNodes) this.visit(node, 0, report);
    // Utility layers hold lasers and gizmos, and also the app's 3D GUI.
    for (const layer of scene.getEngine()._virtualScenes) {
      for (const node of layer.rootNodes) if (controlOf(node)) this.visit(node, 0, report);
    }
  }

  describe(node: Node): Description<Node> {
    if (node instanceof Region) return { name: "", kind: node.control.kind, declares: [] };
    if (node instanceof Instance) return { name: "", kind: "mesh", declares: [] };
    if ("rootNodes" in node) return { name: "", kind: "scene", declares: [] };
    // The glTF loader makes these names up.
    const name = /^(__root__|(node|mesh)\d+(_primitive\d+)?)$/.test(node.name) ? "" : (node.name ?? "");
    return { name, kind: kindOf(node), declares: declarationsOf(node, this.experience) };
  }

  look(node: Node): Look {
    if (node instanceof Region) return { text: node.text };
    if (node instanceof Instance)
      return lookOfMesh(node.holder as BABYLON.Mesh, tintOf(instancesOf(node.holder)!, node.index));
    if ("rootNodes" in node) return lookOfScene(node);
    if (isLight(node)) return lookOfLight(node);
    return isMesh(node) && kindOf(node) !== "group" ? lookOfMesh(node) : {};
  }

  isAvatar(node: Node): boolean {
    return (
      !(node instanceof Instance || node instanceof Region || "rootNodes" in node) &&
      isMadeForPlayer(node, this.experience)
    );
  }

  countListeners(): number {
    const { manager } = this.experience;
    const fields = [manager, manager.scene].flatMap((owner) => Object.values(owner));
    return fields.reduce(
      (sum: number, field) => sum + (Array.isArray(field?.observers) ? field.observers.length : 0),
      0,
    );
  }

  worldFromReference(): Matrix {
    const { manager, helper } = this.experience;
    const parent = (helper?.camera ?? this.scene.activeCamera)?.parent;
    this.scale.fill(manager.worldScalingFactor ?? 1);
    if (!this.scene.useRightHandedSystem) this.scale[2] *= -1;
    this.rig.set(parent?.getWorldMatrix().m ?? IDENTITY);
    return mat4.scale(this.rig, this.rig, this.scale);
  }

  referenceSpace(): unknown {
    return this.experience.manager.referenceSpace;
  }

  pointer(hand: Hand): Ray | undefined {
    const selection = featureOf<{ _options?: { forceGripIfExists?: boolean } }>(
      this.experience,
      "xr-controller-pointer-selection",
    );
    if (!selection?._options?.forceGripIfExists) return undefined;
    const grip = this.experience.input?.controllers.find(({ inputSource }) => inputSource.handedness === hand)?.grip;
    return grip && rayAlongZ(grip.getWorldMatrix().m, this.scene.useRightHandedSystem ? -1 : 1);
  }

  private visit(node: Thing, parent: number, report: Report<Node>): void {
    const { reading } = this;
    reading.matrix = node.getWorldMatrix().m;
    reading.flags = node.isEnabled() ? FLAG.visible : 0;
    reading.shape = undefined;
    reading.material = reading.content = 0;
    if (isMesh(node)) this.readMesh(node, (node as Thing).sourceMesh?.geometry ?? node.geometry);
    else if (isLight(node)) reading.material = hashLight(node);
    const instances = instancesOf(node);
    const handle = instances
      ? reportInstances<BABYLON.Node>(node, parent, reading, instances, report)
      : report(node, parent, reading);
    const drawn = reading.flags & FLAG.canvas && uploads.drawn(panelOf(node as BABYLON.Mesh));
    if (drawn) reportControls(node, handle, reading, drawn, () => faceOf(node as BABYLON.Mesh), report);
    const children = childrenOf(node);
    if (children) for (const child of children) this.visit(child, handle, report);
  }

  private readMesh(mesh: BABYLON.AbstractMesh, geometry: BABYLON.Geometry | null | undefined): void {
    const { reading } = this;
    // An empty mesh serves as a group, and hiding it does not hide its children.
    if (!geometry) return;
    const revision = mix(this.revisions.of(geometry), geometry.getTotalVertices());
    reading.shape = this.shapes.get(geometry, revision);
    reading.content = revision;
    if (!mesh.isVisible || mesh.visibility <= 0) reading.flags = 0;
    readMesh(mesh, reading);
    // A holographic button takes its input on an unseen box, which stands out far enough to catch a slanting ray.
    const listens = mesh.actionManager || mesh.behaviors.length > 0 || mesh.isNearPickable;
    if (mesh.isPickable && listens) reading.flags |= FLAG.aimedAt;
    if (panelOf(mesh)) reading.flags |= FLAG.canvas;
    const isSeenFromInside =
      mesh.material?.backFaceCulling === false || (mesh as BABYLON.Mesh)._originalBuilderSideOrientation === 1;
    const isBackdrop = mesh.infiniteDistance || (isSeenFromInside && isSky(reading));
    if (isBackdrop || isLines(mesh) || mesh.material?.pointsCloud) reading.flags |= FLAG.intangible;
  }
}

function kindOf(node: Thing): string {
  if (isLight(node)) return "light";
  if ("fov" in node) return "camera";
  if (!isMesh(node) || node.getTotalVertices() === 0 || node.hasThinInstances) return "group";
  return isLines(node) ? "line" : "mesh";
}
