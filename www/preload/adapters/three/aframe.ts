// A-Frame: three.js's scene, with the names, components and rays of its entities.
import { vec3 } from "gl-matrix";
import type { Object3D } from "three";
import type { Hand, Look, Role } from "../../../../pkg/protocol.d.ts";
import { listensTo } from "../../events/listeners.ts";
import type { Declared, Description, Matrix, Ray, Reading } from "../../scene/adapter.ts";
import { mixText } from "../../scene/hash.ts";
import { Instance } from "../../scene/instances.ts";
import { Region } from "../../scene/panels.ts";
import { ThreeAdapter } from "./adapter.ts";
import type { Node, Thing } from "./things.ts";

interface Component {
  data?: Record<string, unknown>;
  el: Entity;
  controller?: { handedness: string };
  /** Of super-hands' `droppable`: null when it takes anything. */
  acceptableEntities?: Entity[] | null;
  jointEls?: Entity[];
  quad?: Object3D;
}

interface Entity extends HTMLElement {
  isScene?: boolean;
  sceneEl: Entity;
  object3D: Object3D;
  object3DMap: Record<string, Object3D>;
  components: Record<string, Component | undefined>;
}

type Point = Ray["origin"];

const COMPONENT_ROLES: Record<string, Role> = {
  grabbable: "manipulate",
  clickable: "select",
  draggable: "listener",
  stretchable: "listener",
  "drag-droppable": "listener",
};
const POINTER_EVENTS = [
  "mousedown",
  "mouseup",
  "grab-start",
  "obbcollisionstarted",
  "hitstart",
  "raycaster-intersected",
];
const TELEPORTERS = ["blink-controls", "teleport-controls", "cursor-teleport"];

/** Everything under an entity's group carries the entity too. */
const entityOf = (object: Object3D) => (object as { el?: Entity }).el;

function ownEntityOf(object: Object3D): Entity | undefined {
  const entity = entityOf(object);
  return entity?.object3D === object && !entity.isScene ? entity : undefined;
}

export const isAFrameCamera = (camera: Object3D) => entityOf(camera)?.components !== undefined;

const NONE: never[] = [];
const point = vec3.create();

export class AFrameAdapter extends ThreeAdapter {
  override readonly engine = "aframe";
  private casters = new Set<Entity>();
  private teleporters = new Set(
    document.querySelectorAll<Entity>(TELEPORTERS.map((name) => `[${name}]:not(a-mixin)`).join()),
  );
  /** The names of an entity's `text__id` components. */
  private moreTexts = new WeakMap<Entity, string[]>();
  private ray: Ray = { origin: { x: 0, y: 0, z: 0 }, direction: { x: 0, y: 0, z: 0 } };

  override get version(): string | undefined {
    return (window as { AFRAME?: { version?: string } }).AFRAME?.version;
  }

  private get head(): Entity | undefined {
    return this.watch.camera && entityOf(this.watch.camera);
  }

  /** A-Frame gives the headset's pose to the camera's entity, not to the camera. */
  override worldFromReference(): Matrix | undefined {
    return this.head?.object3D.parent?.matrixWorld.elements;
  }

  override describe(node: Node): Description<Node> {
    const entity = node instanceof Instance || node instanceof Region ? undefined : ownEntityOf(node);
    if (entity?.components.raycaster) this.casters.add(entity);
    if (entity && TELEPORTERS.some((name) => entity.components[name])) this.teleporters.add(entity);
    const texts = Object.keys(entity?.components ?? {}).filter((name) => name.startsWith("text__"));
    if (texts.length > 0) this.moreTexts.set(entity!, texts);
    return super.describe(node);
  }

  override look(node: Node): Look {
    if (node instanceof Instance || node instanceof Region) return super.look(node);
    const entity = ownEntityOf(node);
    if (entity) return { text: this.textOf(entity) || undefined };
    // The picture on a text is its font.
    return this.kindOf(node) === "text" ? { ...super.look(node), texture: undefined } : super.look(node);
  }

  hasGazeCursor(): boolean {
    const cursors = this.head ? [this.head, ...this.head.querySelectorAll<Entity>("*")] : [];
    return cursors.some((entity) => entity.components?.cursor?.data?.rayOrigin === "entity");
  }

  pointer(hand: Hand): Ray | undefined {
    for (const entity of this.casters) {
      const data = entity.components.raycaster?.data;
      if (!data || data.useWorldCoordinates || !entity.isConnected || handOf(entity) !== hand) continue;
      const { origin, direction } = this.ray;
      const from = data.origin as Point;
      const along = data.direction as Point;
      const worldFromEntity = entity.object3D.matrixWorld.elements;
      vec3.transformMat4(point, vec3.set(point, from.x, from.y, from.z), worldFromEntity);
      origin.x = point[0];
      origin.y = point[1];
      origin.z = point[2];
      vec3.transformMat4(point, vec3.set(point, from.x + along.x, from.y + along.y, from.z + along.z), worldFromEntity);
      direction.x = point[0] - origin.x;
      direction.y = point[1] - origin.y;
      direction.z = point[2] - origin.z;
      return this.ray;
    }
    return undefined;
  }

  protected override nameOf(object: Thing): string {
    return ownEntityOf(object)?.id ?? super.nameOf(object);
  }

  protected override kindOf(object: Thing): string {
    return entityOf(object)?.object3DMap?.text === object ? "text" : super.kindOf(object);
  }

  /** On the entity's group, since text has no mesh where its font could not be loaded. */
  protected override readExtras(object: Thing, reading: Reading): void {
    const entity = ownEntityOf(object);
    if (entity) reading.content = mixText(reading.content, this.textOf(entity));
  }

  protected override declarations(object: Thing): Declared<Node>[] {
    const entity = ownEntityOf(object);
    if (!entity || isPlayer(entity) || entity.components.camera) return [];
    const declared: Declared<Node>[] = [];
    for (const [name, component] of Object.entries(entity.components)) {
      if (Object.hasOwn(COMPONENT_ROLES, name)) declared.push({ role: COMPONENT_ROLES[name], by: name });
      if (name.split("__")[0] !== "droppable") continue;
      const accepts = component?.acceptableEntities?.flatMap((accepted) => accepted.object3D ?? []);
      declared.push({ role: "receptacle", by: "droppable", accepts });
    }
    // Letting go of what super-hands holds sends a click too.
    const isCarried = entity.components.grabbable !== undefined;
    const event = listensTo(entity, ["click"]) ?? listensTo(entity, POINTER_EVENTS);
    if (event && !isCarried)
      declared.push({ role: event === "click" ? "select" : "listener", by: `${event} listener` });
    const teleporter = this.teleporterOnto(entity);
    if (teleporter) declared.push({ role: "teleport", by: teleporter });
    return declared;
  }

  protected override isToolkitMade(object: Thing): boolean {
    // Older versions keep a hidden plane for screenshots in every scene.
    if (this.head?.sceneEl.components.screenshot?.quad === object) return true;
    let owner: Object3D | null = object;
    while (owner && !entityOf(owner)) owner = owner.parent;
    const entity = owner && entityOf(owner);
    if (!entity || entity.isScene || !entity.components) return super.isToolkitMade(object);
    const joints = (entity.parentElement as Entity | null)?.components?.["hand-tracking-controls"]?.jointEls;
    return isPlayer(entity) || joints?.includes(entity) || entity.closest(".teleportRay, .hitEntity") !== null;
  }

  private textOf(entity: Entity): string {
    const { components } = entity;
    let text = String(components.text?.data?.value ?? "");
    for (const name of this.moreTexts.get(entity) ?? NONE) text += ` ${components[name]?.data?.value ?? ""}`;
    // A-Frame takes these two escapes in markup for white space.
    return text.includes("\\") ? text.replace(/\\[nt]/g, " ") : text;
  }

  private teleporterOnto(surface: Entity): string | undefined {
    for (const entity of this.teleporters) {
      const name = TELEPORTERS.find((candidate) => entity.components[candidate]);
      const selector = name && entity.components[name]?.data?.collisionEntities;
      if (typeof selector === "string" && selector && surface.matches(selector)) return name;
    }
    return undefined;
  }
}

/** A controller, a hand or a cursor. */
function isPlayer({ components }: Entity): boolean {
  const isHeld = (name: string) => name.endsWith("-controls") && typeof components[name]?.data?.hand === "string";
  return components.cursor !== undefined || Object.keys(components).some(isHeld);
}

function handOf(entity: Entity): string | undefined {
  for (let above: Entity | null = entity; above?.components; above = above.parentElement as Entity | null) {
    // The component that follows the controller was renamed in A-Frame 1.7.
    const { controller } = above.components["tracked-controls-webxr"] ?? above.components["tracked-controls"] ?? {};
    if (controller) return controller.handedness;
  }
  return undefined;
}
