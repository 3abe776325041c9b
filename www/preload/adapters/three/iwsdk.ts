// Meta's Immersive Web SDK: pmndrs's pointers and uikit, with entities whose components say what they are for.
import type { Object3D } from "three";
import type { Role } from "../../../../pkg/protocol.d.ts";
import type { Declared } from "../../scene/adapter.ts";
import { trapAssignment } from "../trap.ts";
import type { Node, Thing } from "./things.ts";
import type { Handles } from "./handles.ts";
import { MODEL_PARTS, PmndrsAdapter } from "./pmndrs.ts";
import type { ThreeWatch } from "./watch.ts";

interface Component {
  id: string;
}

interface Entity {
  object3D?: Object3D;
  getComponents(): (Component | undefined)[];
  getValue(component: Component, field: string): unknown;
  getVectorView(component: Component, field: string): ArrayLike<number>;
}

export interface World {
  scene: Object3D;
  player?: Object3D & Partial<Record<(typeof SPACES)[number], Record<string, Object3D>>>;
  entityManager: { getEntityByIndex?(index: number): Entity | null | undefined };
  getSystems(): Partial<Record<(typeof VISUALS)[number], unknown>>[];
}

const GRABBABLES = ["OneHandGrabbable", "TwoHandsGrabbable", "DistanceGrabbable"];
/** `RayInteractable` was `Interactable` in early versions. It lets a ray in, and does not say what for. */
const ROLES: Record<string, Role> = {
  RayInteractable: "listener",
  Interactable: "listener",
  PokeInteractable: "poke",
  LocomotionEnvironment: "teleport",
};
const SPACES = ["raySpaces", "gripSpaces", "indexTipSpaces"] as const;
/** What the systems for locomotion draw. */
const VISUALS = ["teleportMarker", "vignette", "turnSignals"] as const;

export class IwsdkWatch {
  private worlds: World[] = [];

  constructor() {
    trapAssignment<World>("sceneEntity", (world) => typeof world.getSystems === "function" && this.worlds.push(world));
  }

  find(scene: Object3D): World | undefined {
    return this.worlds.find((world) => world.scene === scene);
  }
}

export class IwsdkAdapter extends PmndrsAdapter {
  constructor(
    watch: ThreeWatch,
    handles: Handles,
    private readonly world: World,
  ) {
    super(watch, handles, world.scene);
  }

  protected override nameOf(object: Thing): string {
    return object.name === "LevelRoot" ? "" : super.nameOf(object);
  }

  protected override declarations(object: Thing): Declared<Node>[] {
    const { entityIdx } = object as { entityIdx?: number };
    const entity = entityIdx === undefined ? undefined : this.world.entityManager.getEntityByIndex?.(entityIdx);
    // The SDK listens to the pointers on every entity that they may touch, so there listeners say nothing.
    if (entity?.object3D !== object) return super.declarations(object);
    const components = entity.getComponents().filter((component) => component !== undefined);
    const grabbable = components.find(({ id }) => GRABBABLES.includes(id));
    if (grabbable) return [{ role: movesFreely(entity, grabbable) ? "manipulate" : "custom", by: grabbable.id }];
    // A panel's controls have listeners of their own.
    if (components.some(({ id }) => id === "PanelUI")) return [];
    return components.flatMap(({ id }) => (Object.hasOwn(ROLES, id) ? { role: ROLES[id], by: id } : []));
  }

  protected override isToolkitMade(object: Thing): boolean {
    const { player } = this.world;
    const isSpace = SPACES.some((spaces) => Object.values(player?.[spaces] ?? {}).includes(object));
    const isCursor = object.parent === player && object.userData.attached === true;
    const isVisual = this.world
      .getSystems()
      .some(
        (system) =>
          VISUALS.some((name) => system[name] === object) ||
          (system.teleportMarker && "line" in system && system.line === object),
      );
    const isModel = object.parent === player && MODEL_PARTS.some((name) => object.getObjectByName(name));
    return isSpace || isCursor || isVisual || isModel || super.isToolkitMade(object);
  }
}

function movesFreely(entity: Entity, grabbable: Component): boolean {
  const limits = ["translateMin", "translateMax"].flatMap((field) =>
    Array.from(entity.getVectorView(grabbable, field)),
  );
  return entity.getValue(grabbable, "translate") === true && !limits.some(Number.isFinite);
}
