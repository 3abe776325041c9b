// A closed hand, which IWER lacks.
import { type HandPose, oculusHandConfig } from "iwer/lib/device/XRHandInput.js";

const { point } = oculusHandConfig.poses;
type Joint = keyof HandPose["jointTransforms"];

/** The thumb lies over the fingers, far enough from the index finger's tip not to pinch it. */
const THUMB = { "thumb-phalanx-distal": [0.022, 0.008, 0.044], "thumb-tip": [0.008, 0.008, 0.018] };

const placeOf = (joint: string) => Array.from(point.jointTransforms[joint as Joint].offsetMatrix).slice(12, 15);

function placed(joint: string, place: number[]) {
  const { offsetMatrix, radius } = point.jointTransforms[joint as Joint];
  return { offsetMatrix: [...Array.from(offsetMatrix).slice(0, 12), ...place, 1], radius };
}

/** A pointing hand has three fingers curled already, so the index finger does as its neighbour does. */
function curledIndex(part: string) {
  const [own, neighbour] = ["index", "middle"].map((finger) => placeOf(`${finger}-finger-phalanx-proximal`));
  const place = placeOf(`middle-finger-${part}`).map((value, axis) => value + own[axis] - neighbour[axis]);
  return [`index-finger-${part}`, placed(`middle-finger-${part}`, place)];
}

const fist: HandPose = {
  ...point,
  jointTransforms: {
    ...point.jointTransforms,
    ...Object.fromEntries(["phalanx-intermediate", "phalanx-distal", "tip"].map(curledIndex)),
    ...Object.fromEntries(Object.entries(THUMB).map(([joint, place]) => [joint, placed(joint, place)])),
  },
};

export const handConfig = { ...oculusHandConfig, poses: { ...oculusHandConfig.poses, fist } };
