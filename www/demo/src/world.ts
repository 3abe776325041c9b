import type { Object3D, Scene, Vector3 } from "three";

/** What an object does. It has only the handlers that it needs. */
export interface Behaviour {
  /** While this says so, the object ignores the player. */
  locked?(): boolean;
  /** It is pointed at and the trigger is pressed. */
  select?(): void;
  /** It can be picked up with the grip button. */
  portable?: boolean;
  /** The trigger is pressed while it is held. */
  use?(): void;
  /** It is let go. Returns true when it has found a place, and so does not fall. */
  place?(): boolean;
  /** It is gripped, and stays on its mount while the hand moves. */
  drag?(hand: Vector3): void;
}

/** Runs once a frame, until it returns true. */
type Task = (seconds: number) => boolean | void;

export class World {
  readonly scene: Scene;
  readonly behaviours = new Map<Object3D, Behaviour>();
  /** Dropped things land on these, and the player cannot stand in them. */
  readonly solids: Object3D[] = [];
  private readonly tasks = new Set<Task>();

  constructor(scene: Scene) {
    this.scene = scene;
  }

  add<Thing extends Object3D>(object: Thing, behaviour?: Behaviour): Thing {
    this.scene.add(object);
    if (behaviour) this.behaviours.set(object, behaviour);
    return object;
  }

  addSolid<Thing extends Object3D>(object: Thing): Thing {
    this.solids.push(object);
    return this.add(object);
  }

  everyFrame(task: Task): void {
    this.tasks.add(task);
  }

  /** Calls `step` with a progress that eases from 0 to 1. */
  animate(duration: number, step: (progress: number) => void): void {
    let elapsed = 0;
    this.everyFrame((seconds) => {
      elapsed += seconds;
      const share = Math.min(elapsed / duration, 1);
      step(share * share * (3 - 2 * share));
      return share === 1;
    });
  }

  update(seconds: number): void {
    for (const task of this.tasks) if (task(seconds)) this.tasks.delete(task);
  }
}
