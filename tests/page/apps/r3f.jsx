import { Canvas, flushSync, useThree } from "@react-three/fiber";
import { Handle } from "@react-three/handle";
import { XR, XROrigin, createXRStore } from "@react-three/xr";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { CanvasTexture, Matrix4, Vector3 } from "three";

const ownAssets = new URL("/node_modules/@webxr-input-profiles/assets/dist/profiles/", location.href).href;
const store = createXRStore({ emulate: false, baseAssetPath: location.search === "?default-assets" ? undefined : ownAssets });
window.clicks = 0;
const paper = new CanvasTexture(document.createElement("canvas"));

function Box({ color = "#ff0000", map = null, ...props }) {
  return (
    <mesh {...props}>
      <boxGeometry args={[0.2, 0.2, 0.2]} />
      <meshBasicMaterial color={color} map={map} />
    </mesh>
  );
}

function Room() {
  const { scene, camera } = useThree();
  const cube = useRef(null);
  const [x, move] = useState(0.5);
  const [color, paint] = useState("#ff0000");
  const [visible, show] = useState(true);
  window.app = {
    move: (value) => flushSync(() => move(value)),
    paint: (value) => flushSync(() => paint(value)),
    show: (value) => flushSync(() => show(value)),
    attach: (attached) => scene[attached ? "add" : "remove"](cube.current),
    fade: (opacity) => Object.assign(cube.current.material, { opacity, transparent: true }),
    pen: () => paper.image.getContext("2d"),
    redraw: () => (paper.needsUpdate = true),
    head: () => camera.getWorldPosition(new Vector3()).toArray(),
  };
  const layBricks = (bricks) =>
    [0, 1, 2].forEach((at) => bricks?.setMatrixAt(at, new Matrix4().makeTranslation(at, 0, 0)));
  return (
    <>
      <XROrigin position={[1, 0, 2]} />
      <Handle handleRef={cube}>
        <Box ref={cube} name="cube" position={[x, 1, -1]} color={color} map={paper} visible={visible} />
      </Handle>
      <group name="shelf" position={[-1, 1, -1]}>
        <Box name="book" position-y={0.5} onClick={() => window.clicks++} />
      </group>
      <Box name="ghost" position={[0, 1, -2]} visible={false} />
      <instancedMesh ref={layBricks} name="bricks" args={[undefined, undefined, 3]} position={[0, 2, -3]}>
        <boxGeometry args={[0.2, 0.2, 0.2]} />
        <meshBasicMaterial />
      </instancedMesh>
    </>
  );
}

// The button is there before the canvas is, as in most such apps.
createRoot(document.body.appendChild(document.createElement("div"))).render(
  <>
    <button onClick={() => store.enterVR()}>Enter VR</button>
    <Canvas>
      <XR store={store}>
        <Room />
      </XR>
    </Canvas>
  </>,
);
