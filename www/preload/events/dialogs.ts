// Answers at once whatever would wait for a person.
import { native, wrap } from "../native.ts";

export function answerDialogs(notice: (text: string) => void): void {
  const answer = <Answer>(name: string, message: unknown, result: Answer) => {
    notice(`The app called ${name}(), which was answered at once: ${String(message ?? "").slice(0, 200)}`);
    return result;
  };
  window.alert = (message?: unknown) => answer("alert", message, undefined);
  window.confirm = (message) => answer("confirm", message, true);
  window.prompt = (message, suggestion) => answer("prompt", message, suggestion ?? "");
  window.open = () => answer("open", "no window was opened", null);
  // A scripted press is no user's gesture, so the browser would refuse these.
  for (const name of ["requestFullscreen", "requestPointerLock"]) {
    wrap(Element.prototype, name, () => () => native.Promise.resolve());
  }
}
