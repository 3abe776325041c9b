// What Babylon's behaviours, action managers and XR features declare, and which meshes they make for the player.
import type * as BABYLON from "@babylonjs/core";
import type { Declared } from "../../scene/adapter.ts";
import type { Experience } from "./watch.ts";

/** `OnPickTrigger`, `OnLeftPickTrigger`, `OnPickDownTrigger` and `OnPickUpTrigger`. */
const PICK_TRIGGERS = [1, 2, 5, 7];

/** The names that Babylon's XR features give to their own meshes. */
const FEATURE_NAMES =
  /^(teleportationTarget|torusTeleportation|rotationCone|teleportation path line|laserPointer|gazeTracker|nearInteraction|PickSphere|jointParent|(left|right)-handJoint-\d+|wrist|(thumb|\w+-finger)-(metacarpal|phalanx-\w+|tip)|controller-\d+-.+-(pointer|grip))$/;

interface Teleportation {
  snapPointsOnly?: boolean;
  _snapToPositions?: BABYLON.Vector3[];
  _floorMeshes?: BABYLON.Node[];
  _options?: { pickBlockerMeshes?: BABYLON.Node[]; teleportationTargetMesh?: BABYLON.Node };
}

interface Control {
  onPointerClickObservable?: BABYLON.Observable<unknown>;
  onPointerUpObservable?: BABYLON.Observable<unknown>;
}

interface Panel extends BABYLON.BaseTexture {
  rootContainer?: {
    getDescendants(direct: boolean, filter: (control: { isPointerBlocker: boolean }) => boolean): unknown[];
  };
}

export function featureOf<Feature>({ helper }: Experience, name: BABYLON.WebXRFeatureNameType): Feature | undefined {
  return helper?.featuresManager.getEnabledFeature(name) as Feature | undefined;
}

/** The control of Babylon's 3D GUI that a node belongs to. */
export const controlOf = (node: BABYLON.Node): Control | undefined => node.reservedDataStore?.GUI3D?.control;

/** The texture of Babylon's 2D GUI that a mesh shows. */
export function panelOf({ material }: BABYLON.AbstractMesh): Panel | undefined {
  const { diffuseTexture, emissiveTexture } = (material ?? {}) as Record<string, Panel | undefined>;
  return emissiveTexture?.rootContainer ? emissiveTexture : diffuseTexture?.rootContainer && diffuseTexture;
}

export function declarationsOf(node: BABYLON.Node, experience: Experience): Declared<never>[] {
  const mesh = node as BABYLON.AbstractMesh;
  const declared: Declared<never>[] = [];
  for (const behavior of node.behaviors) {
    const { dragAxis, dragPlaneNormal } = (behavior as Partial<BABYLON.PointerDragBehavior>).options ?? {};
    if (behavior.name === "SixDofDrag") declared.push({ role: "manipulate", by: "SixDofDragBehavior" });
    if (behavior.name !== "PointerDrag") continue;
    declared.push({ role: dragAxis || dragPlaneNormal ? "custom" : "manipulate", by: "PointerDragBehavior" });
  }
  if (mesh.actionManager?.actions.some(({ trigger }) => PICK_TRIGGERS.includes(trigger))) {
    declared.push({ role: "select", by: "ActionManager" });
  }
  const control = controlOf(node);
  if (control?.onPointerClickObservable?.hasObservers()) declared.push({ role: "select", by: "GUI3D" });
  else if (control?.onPointerUpObservable?.hasObservers()) declared.push({ role: "listener", by: "GUI3D" });
  // Buttons, sliders and the like block the pointer; texts and pictures do not.
  const inputs = control ? [] : panelOf(mesh)?.rootContainer?.getDescendants(false, (part) => part.isPointerBlocker);
  if (inputs?.length) declared.push({ role: "listener", by: "AdvancedDynamicTexture" });
  if (declared.length === 0 && (mesh.isNearGrabbable || mesh.isNearPickable)) {
    declared.push({ role: "listener", by: mesh.isNearGrabbable ? "isNearGrabbable" : "isNearPickable" });
  }
  const teleportation = featureOf<Teleportation>(experience, "xr-controller-teleportation");
  if (teleportation?._floorMeshes?.includes(node)) {
    const snapPoints = teleportation.snapPointsOnly ? teleportation._snapToPositions : undefined;
    declared.push({ role: "teleport", by: "floorMeshes", spots: snapPoints?.map(({ x, y, z }) => [x, y, z]) });
  }
  if (teleportation?._options?.pickBlockerMeshes?.includes(node))
    declared.push({ role: "blocker", by: "pickBlockerMeshes" });
  return declared;
}

export function isMadeForPlayer(node: BABYLON.Node, experience: Experience): boolean {
  const { helper, input } = experience;
  if (FEATURE_NAMES.test(node.name) || node === helper?.camera || (node as BABYLON.Camera).isRigCamera) return true;
  const hands = featureOf<BABYLON.WebXRHandTracking>(experience, "xr-hand-tracking");
  const models = [
    ...(input?.controllers.map(({ motionController }) => motionController?.rootMesh) ?? []),
    featureOf<Teleportation>(experience, "xr-controller-teleportation")?._options?.teleportationTargetMesh,
  ];
  if (models.some((model) => model && (node === model || node.isDescendantOf(model)))) return true;
  // The default hand models are loaded before there is a hand to give them to.
  let root = node;
  while (root.parent) root = root.parent;
  return (
    hands !== undefined &&
    root.name === "__root__" &&
    root.getDescendants(false, ({ name }) => /^wrist_[LR]$/.test(name)).length > 0
  );
}
