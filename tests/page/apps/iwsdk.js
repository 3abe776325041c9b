// One box for each thing that Meta's Immersive Web SDK can declare.
import {
  BoxGeometry,
  DistanceGrabbable,
  LocomotionEnvironment,
  Mesh,
  OneHandGrabbable,
  PokeInteractable,
  RayInteractable,
  World,
} from "@iwsdk/core";

const world = await World.create(document.body.appendChild(document.createElement("div")), {
  xr: { features: { handTracking: true } },
  features: { grabbing: true, locomotion: { useWorker: false } },
});

function box(name, position, size = [0.2, 0.2, 0.2]) {
  const mesh = Object.assign(new Mesh(new BoxGeometry(...size)), { name });
  mesh.position.set(...position);
  return world.createTransformEntity(mesh);
}
box("floor", [0, -0.05, 0], [10, 0.1, 10]).addComponent(LocomotionEnvironment);
box("cube", [0.5, 1, -0.6]).addComponent(OneHandGrabbable);
box("balloon", [1, 1.5, -2]).addComponent(RayInteractable).addComponent(DistanceGrabbable);
box("dial", [0, 1, -0.6]).addComponent(OneHandGrabbable, { translate: false });
box("book", [-1, 1.5, -1]).addComponent(RayInteractable);
box("bell", [-0.5, 1.2, -0.5]).addComponent(PokeInteractable);
