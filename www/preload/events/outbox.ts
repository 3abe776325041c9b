import type { PageEvent } from "../../../pkg/protocol.d.ts";

const MOST_EVENTS = 200;
const MOST_NOTICES = 40;

/** What has happened in the page since the core last looked. */
export class Outbox {
  private events: PageEvent[] = [];
  private notices = new Set<string>();

  readonly add = (event: PageEvent): void => {
    const isRoutine = event.type === "sound" || event.type === "haptic" || event.type === "exception";
    if (!isRoutine || this.events.length < MOST_EVENTS) this.events.push(event);
  };

  /** Each text is passed on once. */
  readonly notice = (text: string): void => {
    if (this.notices.has(text) || this.notices.size >= MOST_NOTICES) return;
    this.notices.add(text);
    this.add({ type: "notice", text });
  };

  take(): PageEvent | undefined {
    return this.events.shift();
  }
}
