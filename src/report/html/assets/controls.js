// The report's theme, links, panes, zoom and filters.
const FIRST_ROWS = 40;
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const onClick = (selector, act) => all(selector).forEach((each) => each.addEventListener("click", () => act(each)));

root.classList.add("with-scripts");

onClick("#theme", () => {
  const dark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = dark ? "light" : "dark";
});

for (const link of all("[data-replay]")) {
  // Only the opened page knows which folder the report ended up in.
  if (location.protocol === "file:") {
    const path = decodeURIComponent(link.pathname).replace(/^\/(?=[A-Za-z]:)/, "");
    const word = /^[\w./:@-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
    link.closest(".inside").querySelector(".command code").textContent = `npx ghosthand replay ${word}`;
  }
  link.hidden = location.protocol === "blob:";
}

onClick("[data-copy]", async (button) => {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // Plain http has no clipboard.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

onClick("[data-show]", (chosen) => {
  for (const button of chosen.parentElement.children) button.setAttribute("aria-pressed", button === chosen);
  all("[data-pane]", chosen.closest(".panel")).forEach(
    (pane, index) => (pane.hidden = index !== Number(chosen.dataset.show)),
  );
});

onClick("[data-zoom]", (button) => {
  const viewport = button.closest(".zoomable").querySelector(".viewport");
  const before = Number(viewport.style.getPropertyValue("--zoom") || 1);
  const after = Math.min(Math.max(before * button.dataset.zoom, viewport.closest(".map") ? 1 : 0.25), 8);
  const keepMiddle = (scrolled, size) => ((scrolled + size / 2) * after) / before - size / 2;
  const left = keepMiddle(viewport.scrollLeft, viewport.clientWidth);
  const top = keepMiddle(viewport.scrollTop, viewport.clientHeight);
  viewport.style.setProperty("--zoom", after);
  viewport.scrollTo(left, top);
});

for (const viewport of all(".viewport")) {
  viewport.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) viewport.scrollBy(-event.movementX, -event.movementY);
  });
  if (!viewport.closest(".map")) continue;
  // A phone shows a part of the map, which should be the part with the error.
  const { left, width } = (viewport.querySelector(".object.bad") ?? viewport.firstElementChild).getBoundingClientRect();
  viewport.scrollLeft += left + width / 2 - viewport.getBoundingClientRect().left - viewport.clientWidth / 2;
}

const filters = document.querySelector("#filters");
const rows = all("#flows tbody tr");
let rowLimit = FIRST_ROWS;

function filterRows() {
  const { text, ...chosen } = Object.fromEntries(new FormData(filters));
  const words = text.toLowerCase().split(/\s+/);
  let matching = 0;
  for (const row of rows) {
    const content = row.textContent.toLowerCase();
    const matches =
      Object.entries(chosen).every(([name, value]) => !value || row.dataset[name] === value) &&
      words.every((word) => content.includes(word));
    row.hidden = !matches || ++matching > rowLimit;
  }
  const shown = Math.min(matching, rowLimit).toLocaleString("en");
  const message = matching ? `Showing ${shown} of ${rows.length.toLocaleString("en")}` : "No interaction matches";
  document.querySelector("#flow-count").textContent = message;
  document.querySelector("#all-flows").hidden = matching <= rowLimit;
}

function showAllRows() {
  rowLimit = Infinity;
  filterRows();
}

if (filters) {
  for (const type of ["input", "change"]) filters.addEventListener(type, filterRows);
  filters.addEventListener("submit", (event) => event.preventDefault());
  onClick("#all-flows", showAllRows);
  filterRows();
}

/** A link may lead to a closed finding, or to a row that is filtered out. */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches("details")) target.open = true;
  if (target?.hidden && rows.includes(target)) {
    filters.reset();
    showAllRows();
  }
  target?.scrollIntoView();
}

addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
document.addEventListener("click", ({ target }) => {
  const flow = target.closest("[data-flow]")?.dataset.flow;
  const row = flow && rows.find((each) => each.dataset.id === flow);
  if (row) location.hash = row.id;
  // Following a link to where the page already is changes no hash.
  const hash = row ? location.hash : target.closest('a[href^="#"]')?.hash;
  if (hash === location.hash) reveal(hash);
});
