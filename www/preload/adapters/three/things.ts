// What a three.js scene is made of.
import type * as THREE from "three";
import type { Instance } from "../../scene/instances.ts";
import type { Region } from "../../scene/panels.ts";

/** Any object of a scene. */
export type Thing = THREE.Object3D &
  Partial<Pick<THREE.InstancedMesh, "geometry" | "material" | "morphTargetInfluences">> & {
    [flag in `is${"Mesh" | "InstancedMesh" | "Line" | "Points" | "Sprite" | "Light" | "Scene" | "Camera"}`]?: boolean;
  } & { text?: unknown };

export type Node = Thing | Instance<Thing> | Region;
