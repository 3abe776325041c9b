// Stands in for the public descriptions and models of controllers when they cannot be fetched. pmndrs's toolkit passes
// on no input from a controller until it has its layout, and throws away the whole scene when a model fails to load.
import { wrap } from "../native.ts";

const ASSET =
  /^https:\/\/[^/]+\/.*@webxr-input-profiles\/assets[^/]*\/dist\/profiles\/(?:([\w-]+)\/)?(profilesList\.json|profile\.json|(?:left|right|none)\.glb)$/;
/** The emulator's controllers, and what libraries take for any other source. */
const PROFILES = ["oculus-touch-v3", "generic-trigger"];
const FINGERS = ["index", "middle", "ring", "pinky"];
const FINGER_PARTS = ["metacarpal", "phalanx-proximal", "phalanx-intermediate", "phalanx-distal", "tip"];
const JOINTS = [
  "wrist",
  ...FINGER_PARTS.filter((part) => part !== "phalanx-intermediate").map((part) => `thumb-${part}`),
  ...FINGERS.flatMap((finger) => FINGER_PARTS.map((part) => `${finger}-finger-${part}`)),
];

/** In the order of the gamepad's buttons, in which the third is unused. */
function controlsOf(profile: string, hand: string): (string | undefined)[] {
  if (profile !== PROFILES[0]) return ["xr-standard-trigger"];
  const faces = hand === "left" ? ["x-button", "y-button"] : ["a-button", "b-button"];
  return ["xr-standard-trigger", "xr-standard-squeeze", undefined, "xr-standard-thumbstick", ...faces, "thumbrest"];
}

const nodeOf = (control: string) => `${control.replaceAll("-", "_")}_pressed_value`;

function layoutOf(profile: string, hand: string): object {
  const components = controlsOf(profile, hand).flatMap((control, button) => {
    if (!control) return [];
    const type = /trigger|squeeze|thumbstick/.exec(control)?.[0] ?? "button";
    const node = nodeOf(control);
    // Apps hang labels on a control by the node that its first response moves.
    const pressed = {
      componentProperty: "button",
      states: ["default", "touched", "pressed"],
      valueNodeProperty: "transform",
      valueNodeName: node,
      minNodeName: node,
      maxNodeName: node,
    };
    const gamepadIndices = { button, ...(type === "thumbstick" && { xAxis: 2, yAxis: 3 }) };
    return [[control, { type, gamepadIndices, rootNodeName: node, visualResponses: { pressed } }]];
  });
  return {
    selectComponentId: "xr-standard-trigger",
    components: Object.fromEntries(components),
    gamepadMapping: "xr-standard",
    rootNodeName: `${profile}-${hand}`,
    assetPath: `${hand}.glb`,
  };
}

/** A glTF document with nothing to draw, whose first node holds the others. */
function model(nodes: object[], rest: object = {}): object {
  const holder = { children: nodes.map((_, index) => index + 1) };
  return { asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes: [holder, ...nodes], ...rest };
}

/** Libraries look for a skinned mesh. Its one triangle has no area, since accessors with no data are all zeros. */
function handModel(): object {
  const zeros = (type: string, componentType: number) => ({ type, componentType, count: 3 });
  const [BYTE, FLOAT] = [5121, 5126];
  return model([...JOINTS.map((name) => ({ name })), { mesh: 0, skin: 0 }], {
    skins: [{ joints: JOINTS.map((_, index) => index + 1) }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }] }],
    accessors: [{ ...zeros("VEC3", FLOAT), min: [0, 0, 0], max: [0, 0, 0] }, zeros("VEC4", BYTE), zeros("VEC4", FLOAT)],
  });
}

function standIn(profile: string | undefined, file: string): object {
  if (!profile) return Object.fromEntries(PROFILES.map((name) => [name, { path: `${name}/profile.json` }]));
  if (file === "profile.json") {
    const layouts = Object.fromEntries(["left", "right", "none"].map((hand) => [hand, layoutOf(profile, hand)]));
    return { profileId: profile, fallbackProfileIds: [], layouts };
  }
  if (profile === "generic-hand") return handModel();
  return model(
    controlsOf(profile, file.split(".")[0]).flatMap((control) => (control ? { name: nodeOf(control) } : [])),
  );
}

/** Call it before requests are paced, so that one which is stood in for does not count as failed. */
export function standInForProfiles(notice: (text: string) => void): void {
  wrap(window, "fetch", (original) => (input, options) => {
    const response: Promise<Response> = original.call(window, input, options);
    const [isAsset, profile, file] = ASSET.exec(input instanceof Request ? input.url : String(input)) ?? [];
    if (!isAsset) return response;
    return response.catch((error: Error) => {
      if (error.name === "AbortError") throw error;
      notice("The models of the controllers and hands could not be fetched, so invisible ones stood in.");
      return Response.json(standIn(profile, file));
    });
  });
}
