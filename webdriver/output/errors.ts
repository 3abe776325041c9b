import { UserError, machineProblem } from "../errors.ts";
import { oneLine } from "../text.ts";

export function printError(thrown: unknown): void {
  const error = machineProblem(thrown) ?? thrown;
  if (!(error instanceof UserError)) {
    console.error("ghosthand failed. This is a bug in ghosthand, not in the app; please report it.\n", error);
    return;
  }
  // The core's messages may run over several lines.
  const cause = error.message
    .split("\n", 30)
    .map((line) => oneLine(line, 1000))
    .join("\n  ");
  const details = error.details.map((detail) => `  - ${oneLine(detail, 600)}`);
  console.error(
    [`ghosthand: ${cause}`, ...details, ...(error.remedy ? [`  ${oneLine(error.remedy, 600)}`] : [])].join("\n"),
  );
}
