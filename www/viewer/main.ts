// The site's drop zone: shows a report.json as its report, and a scene file as its graph and smells.
import { describeGraph, initSync, isReport, renderHtml } from "../../pkg/ghosthand.js";
import bytes from "../../pkg/ghosthand_bg.wasm";

const ready = WebAssembly.compile(bytes as unknown as BufferSource).then((module) => initSync({ module }));

const input = document.querySelector<HTMLInputElement>("#file")!;
const result = document.querySelector<HTMLElement>("#result")!;
const problem = document.querySelector<HTMLElement>("#problem")!;
let address = "";

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The address of a file made here. The one before it is let go. */
function publish(text: string, type: string): string {
  URL.revokeObjectURL(address);
  return (address = URL.createObjectURL(new Blob([text], { type })));
}

function reportView(name: string, text: string): Node[] {
  const page = publish(renderHtml(text), "text/html");
  return [
    make("header", {}, make("h2", {}, name), make("a", { href: page, download: "index.html" }, "Download as one page")),
    make("iframe", { src: page, title: `The report in ${name}` }),
  ];
}

function sceneView(name: string, content: Uint8Array): Node[] {
  const summary = describeGraph(name, content, "summary");
  const drawing = publish(describeGraph(name, content, "svg"), "image/svg+xml");
  return [
    make("header", {}, make("h2", {}, name), make("a", { href: drawing, download: "graph.svg" }, "Download the graph")),
    make("pre", {}, summary),
    make(
      "div",
      { className: "graph", tabIndex: 0, role: "group", ariaLabel: "Graph" },
      make("img", { src: drawing, alt: `The interaction flow graph of ${name}` }),
    ),
  ];
}

async function show(file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    await ready;
    const content = new Uint8Array(await file.arrayBuffer());
    const text = /\.json$/i.test(file.name) ? new TextDecoder().decode(content) : "";
    result.replaceChildren(...(isReport(text) ? reportView(file.name, text) : sceneView(file.name, content)));
    problem.textContent = "";
    result.scrollIntoView();
  } catch (error) {
    // The drawing of the last file would pass for this one's.
    result.replaceChildren();
    const message = error instanceof Error ? error.message : String(error);
    problem.textContent = `${message} This page also opens a run’s report.json.`;
    problem.scrollIntoView({ block: "nearest" });
  }
}

input.addEventListener("change", () => {
  void show(input.files?.[0]);
  // So that the same file can be chosen again after an edit.
  input.value = "";
});
for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") void show(event.dataTransfer?.files[0]);
  });
}
