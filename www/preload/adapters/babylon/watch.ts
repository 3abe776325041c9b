// Catches Babylon's XR objects as they are made.
import type { WebXRExperienceHelper, WebXRInput, WebXRSessionManager } from "@babylonjs/core";
import { trapAssignment } from "../trap.ts";

export interface Experience {
  manager: WebXRSessionManager;
  helper: WebXRExperienceHelper | undefined;
  input: WebXRInput | undefined;
}

export class BabylonWatch {
  private managers: WebXRSessionManager[] = [];
  private helpers: WebXRExperienceHelper[] = [];
  private inputs: WebXRInput[] = [];

  /** `onFound` is called before the app can ask anything of WebXR through Babylon. */
  constructor(onFound: () => void) {
    trapAssignment<WebXRSessionManager>("onXRFrameObservable", (manager) => {
      this.managers.push(manager);
      onFound();
    });
    trapAssignment<WebXRExperienceHelper>("onInitialXRPoseSetObservable", (helper) => this.helpers.push(helper));
    trapAssignment<WebXRInput>("onControllerAddedObservable", (input) => this.inputs.push(input));
  }

  /** The one that is in a session. */
  find(): Experience | undefined {
    const manager = this.managers.findLast((candidate) => candidate.inXRSession && candidate.scene);
    if (!manager) return undefined;
    const helper = this.helpers.findLast(({ sessionManager }) => sessionManager === manager);
    return { manager, helper, input: this.inputs.findLast(({ xrSessionManager }) => xrSessionManager === manager) };
  }
}
