// The selected finding: its outline and its panel, and how the mouse and the keyboard choose it.
const HIGHLIGHTS = ["selected", "together", "evidence", "visited"];
const HINT = "Select any marked text to see why.";
const placeKey = (doc, { start, end }) => [doc.number, start, end].join(".");
const MARGIN = 8; // These pixels leave room for a mark's outline.
let selection = null;
let target = [];
let lastPlace = null; // It outlasts the selection, so that the arrows can go on from it.

function drawSelection(shownDocuments) {
  const documentOf = (key) => shownDocuments.find((doc) => key.startsWith(`${doc.number}.`));
  const highlight = (name, nodes) => nodes.forEach((node) => node.classList.add(name));
  for (const node of document.querySelectorAll(HIGHLIGHTS.map((name) => `.${name}`).join())) node.classList.remove(...HIGHLIGHTS);

  const finding = documentOf(state.selected)?.findings.find(({ key }) => key === state.selected) ?? null;
  if (finding !== selection) {
    byId("details").replaceChildren(...(finding ? describe(finding) : [HINT]));
    byId("panel").scrollTop = 0;
  }
  selection = finding;
  document.body.classList.toggle("has-selection", Boolean(finding));
  target = [];
  if (finding) {
    const { doc } = finding;
    lastPlace = finding;
    highlight("together", sameEntity(finding).flatMap((other) => nodesOf(doc, other)));
    highlight("evidence", (finding.evidence ?? []).flatMap((span) => nodesOf(doc, span)));
    target = [...nodesOf(doc, finding), ...(finding.tag ? [finding.tag] : [])];
    highlight("selected", target);
  }

  const visited = documentOf(state.place);
  if (visited) {
    const [, start, end] = state.place.split(".").map(Number);
    target = start < end ? nodesOf(visited, { start, end }) : [visited.heading].filter(Boolean);
    lastPlace = { doc: visited, start, end };
    highlight("visited", target);
  }
}

// Scroll until neither the bar above nor, on a narrow screen, the panel below hides the target.
function reveal(nodes = target) {
  if (!nodes.length || nodes[0].closest("header") && getComputedStyle(byId("panel")).position !== "fixed") return;
  const { top } = nodes[0].getBoundingClientRect();
  const { bottom } = nodes.at(-1).getBoundingClientRect();
  const bars = [...document.querySelectorAll("header, header nav")].filter((bar) => getComputedStyle(bar).position === "sticky");
  const highest = MARGIN + (bars[0]?.offsetHeight ?? 0);
  const lowest = innerHeight - MARGIN - (getComputedStyle(byId("panel")).position === "fixed" ? byId("panel").offsetHeight : 0);
  if (top < highest || bottom > lowest) scrollBy(0, Math.min((top + bottom - highest - lowest) / 2, top - highest));
}

function select(key) {
  amend({ selected: key, place: "" });
  reveal();
}

// The focus goes back first, since a tag that takes it would select its finding again.
function closePanel() {
  selection?.tag?.focus({ preventScroll: true });
  const left = target;
  amend({ selected: "" });
  reveal(left);
}

const isTag = (node) => node.matches(".tag");

byId("details").append(HINT);
byId("close").addEventListener("click", closePanel);

// If the press itself selected, the page could scroll away from under the click.
byId("documents").addEventListener("mousedown", (event) => isTag(event.target) && event.preventDefault());

byId("documents").addEventListener("focusin", ({ target: node }) => {
  if (isTag(node) && node.dataset.key !== state.selected) select(node.dataset.key);
});

byId("documents").addEventListener("click", (event) => {
  if (!event.target.dataset.key) return;
  select(event.target.dataset.key);
  const isByKeyboard = event.detail === 0;
  (isByKeyboard ? byId("panel") : selection.tag)?.focus({ preventScroll: true });
});

// On a narrow screen the panel lies over the page, and a control behind it would take the focus unseen.
document.addEventListener("focusin", ({ target: node }) => {
  if (!node.closest("aside, #documents, nav") && node.matches(":focus-visible")) reveal([node]);
});

document.addEventListener("keydown", (event) => {
  if (!selection || event.isComposing || event.target.matches("input, select, textarea")) return;
  if (event.key === "Escape") closePanel();
  const leavesPanel = event.key === "Tab" && event.shiftKey && event.target.matches("#panel, #close");
  if (leavesPanel && selection.tag) {
    event.preventDefault();
    selection.tag.focus({ preventScroll: true });
    select(selection.key);
  }
});
