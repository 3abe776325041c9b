// Shows a finished run's report, and offers the folder that the command line would have written.
import { strToU8, zipSync } from "fflate";
import { type Overlay, renderHtml, renderJunit, reportHeadline } from "../../pkg/ghosthand.js";
import type { Results } from "../../pkg/protocol.d.ts";
import { showFrame } from "./frame.ts";

const FOLDER = "ghosthand-report";

function download(files: Record<string, string>): void {
  const entries = Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, strToU8(text)]);
  const archive = new Blob([new Uint8Array(zipSync(Object.fromEntries(entries)))], { type: "application/zip" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(archive), download: `${FOLDER}.zip` }).click();
}

export function offerResults(overlay: Overlay, { report, scene, replays }: Results): void {
  const json = `${JSON.stringify(report, null, 2)}\n`;
  const page = renderHtml(json);
  showFrame(URL.createObjectURL(new Blob([page], { type: "text/html" })), "The report");
  const failed = report.findings?.some(({ severity }) => severity === "error");
  overlay.say(failed ? "bad" : "plain", reportHeadline(json), []);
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
