// Shows a finished run's report, and offers the folder that the command line would have written.
import { strToU8, zipSync } from "fflate";
import { type Overlay, renderHtml, renderJunit, reportHeadline } from "../../pkg/ghosthand.js";
import type { Results } from "../../pkg/protocol.d.ts";
import { showFrame } from "./frame.ts";

const FOLDER = "ghosthand-report";
/** So that the end of the report can be scrolled clear of it. */
const ROOM_FOR_OVERLAY = "<style>main { padding-bottom: 240px }</style>";

function download(files: Record<string, string>): void {
  const entries = Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, strToU8(text)]);
  const archive = new Blob([new Uint8Array(zipSync(Object.fromEntries(entries)))], { type: "application/zip" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(archive), download: `${FOLDER}.zip` }).click();
}

/** In this entry of the tab's history, which outlasts a reload and Back, and which the app cannot clear. */
export function keepResults(results: Results): boolean {
  try {
    history.replaceState({ ghosthand: results }, "");
    return true;
  } catch {
    // Browsers limit its size.
    return false;
  }
}

export const keptResults = (): Results | undefined => history.state?.ghosthand;
export const forgetResults = (): void => history.replaceState(null, "");

export function offerResults(overlay: Overlay, { report, scene, replays }: Results, isKept: boolean): void {
  const json = `${JSON.stringify(report, null, 2)}\n`;
  const page = renderHtml(json);
  showFrame(URL.createObjectURL(new Blob([page, ROOM_FOR_OVERLAY], { type: "text/html" })), "The report");
  const warnings = isKept ? [] : ["The report is too large for this tab to keep. Download it before you leave."];
  overlay.say(report.verdict === "failed" ? "bad" : "plain", reportHeadline(json), warnings);
  overlay.offer("Download the report", () =>
    download({
      "index.html": page,
      "report.json": json,
      "scene.json": scene,
      "junit.xml": renderJunit(json),
      ...Object.fromEntries(replays.map((text, index) => [`replays/${index + 1}.json`, text])),
    }),
  );
}
