// Finds PlayCanvas's applications.
import type { AppBase } from "playcanvas";
import { trapAssignment } from "../trap.ts";

export class PlayCanvasWatch {
  private apps: AppBase[] = [];

  constructor() {
    const register = (app: AppBase) => void this.apps.push(app);
    (window as unknown as Record<symbol, unknown>)[Symbol.for("playcanvas.inspector")] ??= { register };

    // Versions without that hook, and apps that turn it off, still file each application under its canvas's id.
    const id = Object.getOwnPropertyDescriptor(Element.prototype, "id")!;
    const trapUnder = (name: string) => {
      const remove = trapAssignment(name, (_registry, value) => {
        remove();
        if (typeof (value as Partial<AppBase> | null)?.setCanvasFillMode === "function") register(value as AppBase);
      });
      queueMicrotask(remove);
    };
    Object.defineProperty(HTMLCanvasElement.prototype, "id", {
      ...id,
      get(this: HTMLCanvasElement) {
        const name = id.get!.call(this);
        // The id is read before the canvas has a context, which keeps the trap out of other engines' frames.
        if (!this.dataset.engine) trapUnder(name);
        return name;
      },
    });
  }

  /** The one that is in a session. */
  find(): AppBase | undefined {
    const global = (window as { pc?: { app?: AppBase } }).pc?.app;
    return [...this.apps, global].find((app) => app?.xr?.active);
  }
}
