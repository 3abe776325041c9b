// React Three Fiber, and pmndrs's pointers, handles and teleport targets, which plain three.js apps use too.
import type { Material, Object3D } from "three";
import type { Hand } from "../../../../pkg/protocol.d.ts";
import { type Declared, type Ray, rayAlongZ } from "../../scene/adapter.ts";
import { ThreeAdapter } from "./adapter.ts";
import type { Node, Thing } from "./things.ts";
import type { Handles } from "./handles.ts";
import type { ThreeWatch } from "./watch.ts";

type Listening = Thing & {
  __r3f?: { handlers?: Record<string, unknown> };
  _listeners?: Record<string, unknown[] | undefined>;
  xrSpace?: XRSpace;
};

const PRESSES = ["PointerDown", "PointerUp", "DoubleClick", "ContextMenu"];
/** Parts of the standard controller and hand models. */
export const MODEL_PARTS = ["xr_standard_trigger_pressed_value", "index-finger-tip"];

export const usesPmndrs = (scene: Object3D) => "__r3f" in scene || "setPointerCapture" in scene;

/** Class names are minified, and the names in a shader are not. */
const patchesShaderWith = (object: Thing, name: string) =>
  String((object.material as Material | undefined)?.onBeforeCompile).includes(name);

export class PmndrsAdapter extends ThreeAdapter {
  override readonly engine: string;
  private lasers: Partial<Record<XRHandedness, Object3D>> = {};

  constructor(
    watch: ThreeWatch,
    private readonly handles: Handles,
    scene: Object3D,
  ) {
    super(watch);
    this.engine = "__r3f" in scene ? "r3f" : "three";
  }

  pointer(hand: Hand): Ray | undefined {
    const space = this.lasers[hand]?.parent;
    return space?.parent && space.visible ? rayAlongZ(space.matrixWorld.elements, -1) : undefined;
  }

  protected override declarations(object: Listening): Declared<Node>[] {
    if (object.isScene) return [];
    if (object.userData.teleportTarget && !object.parent?.userData.teleportTarget) {
      return [{ role: "teleport", by: "TeleportTarget" }];
    }
    const listens = (event: string) =>
      object.__r3f?.handlers?.[`on${event}`] || object._listeners?.[event.toLowerCase()]?.length;
    const handle = listens("PointerDown") && listens("PointerMove") && this.handles.optionsOf(object);
    if (handle) return [{ role: movesFreely(handle.translate) ? "manipulate" : "custom", by: "Handle" }];
    if (listens("Click")) return [{ role: "select", by: "onClick" }];
    const press = PRESSES.find(listens);
    return press ? [{ role: "listener", by: `on${press}` }] : [];
  }

  protected override isToolkitMade(object: Listening): boolean {
    if (patchesShaderWith(object, "vFade = position.z")) {
      this.noteLaser(object);
      return true;
    }
    const isTeleportArc = "lineLengths" in object;
    if ("transformReady" in object || isTeleportArc || patchesShaderWith(object, "vLocalPosition = position.xy"))
      return true;
    let model: Object3D = object;
    while (model.parent && !("transformReady" in model.parent)) model = model.parent;
    const isModel = model.parent !== null && MODEL_PARTS.some((name) => model.getObjectByName(name));
    return isModel || super.isToolkitMade(object);
  }

  private noteLaser(laser: Object3D): void {
    const sources = [...(this.watch.manager?.getSession()?.inputSources ?? [])];
    for (let above: Listening | null = laser; above; above = above.parent) {
      const { xrSpace } = above;
      const source = sources.find(({ targetRaySpace }) => targetRaySpace === xrSpace);
      if (source) this.lasers[source.handedness] = laser;
    }
  }
}

/** `translate` is false, an axis, a mode such as `as-rotate`, or limits for each axis. */
function movesFreely(translate: unknown): boolean {
  if (translate === undefined || translate === true) return true;
  if (typeof translate !== "object" || translate === null || Array.isArray(translate)) return false;
  return Object.values(translate).every((axis) => axis === true);
}
