// A PDF or a scan as its pages, with the marks laid over them, and the boxes that one draws.
const BOX_STEP = 0.01; // An arrow moves a box by this share of its page.
let pages = { index: -1, nodes: [] };

const showsPages = (doc) => data.shows_pages && doc.has_pages && !isPressed("as-text");
const clamped = (share) => Math.min(1, Math.max(0, Math.round(1e4 * share) / 1e4));

// A picture is asked for only when its page comes near.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    call("picture", { document: target.document, page: target.page }).then(({ picture }) =>
      target.prepend(Object.assign(element("img"), { src: picture, alt: `Page ${target.page}` })), showFailure);
  }
}, { root: byId("reading"), rootMargin: "600px" });

drawPages = (doc, notes) => {
  if (!showsPages(doc)) return false;
  if (!pages.nodes[0]?.isConnected || pages.index !== doc.index) byId("reading").replaceChildren(element("p.note", "Drawing the pages…"));
  const asked = drawn;
  call("layout", { document: doc.index }).then((layout) => asked === drawn && layPages(doc, notes, layout), showFailure);
  return true;
};

function layPages(doc, notes, { sizes, spans, boxes }) {
  if (pages.index !== doc.index) pages = { index: doc.index, nodes: sizes.map((size, index) => newPage(doc, index + 1, size)) };
  for (const node of pages.nodes.flatMap((page) => [...page.querySelectorAll(".mark")])) node.remove();
  const boxesAt = new Map(spans.map((span, index) => [span.join(), boxes[index]]));
  for (const mention of doc.mentions) {
    for (const box of boxesAt.get([mention.start, mention.end].join()) ?? []) place(markOf(mention), box);
  }
  if (!pages.nodes[0].isConnected) {
    const hint = "Drag on a page to black out an area. To select words, or to read comments, show it as text.";
    byId("reading").replaceChildren(element("p.note", hint), ...notes, ...pages.nodes);
  }
  paintMarks();
  drawBoxes();
  reveal();
}

function newPage(doc, page, [width, height]) {
  const node = Object.assign(element("div.page"), { document: doc.index, page });
  node.style.aspectRatio = `${width} / ${height}`;
  node.addEventListener("pointerdown", startDrag);
  watcher.observe(node);
  return node;
}

function place(node, [page, left, top, right, bottom]) {
  const percent = (share) => `${100 * share}%`;
  Object.assign(node.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  pages.nodes[page - 1]?.append(node);
}

function drawBoxes() {
  for (const node of byId("reading").querySelectorAll(".box")) node.remove();
  byId("reading").classList.toggle("is-drawing", Boolean(selected?.isNew));
  if (pages.index !== view.shown) return;
  for (const box of [...shownDocument().boxes, ...(selected?.isNew ? [selected.box] : [])]) {
    const node = Object.assign(element("span.mark.box"), { box, tabIndex: 0, ariaLabel: `A box on page ${box[0]}` });
    node.classList.toggle("selected", box === selected?.box);
    node.addEventListener("focus", () => {
      if (box !== selected?.box) selected = { box };
      node.classList.add("selected");
      drawPanel();
    });
    place(node, box);
  }
}

function selectBox(box) {
  selected = box && { box, isNew: true };
  drawBoxes();
  drawPanel();
}

const toggleBox = (box) => act({ kind: "box", document: view.shown, box });

function startDrag(down) {
  const page = down.currentTarget;
  if (down.button || (down.pointerType === "touch" && !selected?.isNew) || (down.target !== page && !selected?.isNew)) return;
  const frame = page.getBoundingClientRect();
  const boxTo = (event) => {
    const across = [down, event].map(({ clientX }) => clamped((clientX - frame.left) / frame.width));
    const along = [down, event].map(({ clientY }) => clamped((clientY - frame.top) / frame.height));
    return [page.page, Math.min(...across), Math.min(...along), Math.max(...across), Math.max(...along)];
  };
  page.setPointerCapture(down.pointerId);
  page.onpointermove = (event) => selectBox(boxTo(event));
  page.onpointerup = page.onpointercancel = (event) => {
    page.onpointermove = page.onpointerup = page.onpointercancel = null;
    const box = boxTo(event);
    const isDrawn = event.type === "pointerup" && Math.min(box[3] - box[1], box[4] - box[2]) > BOX_STEP / 2;
    if (isDrawn) inTurn(() => toggleBox(box));
    else selectBox(null);
  };
}

// The new box starts in the middle of what is in view.
function addBox() {
  const frame = byId("reading").getBoundingClientRect();
  const middle = (frame.top + frame.bottom) / 2;
  const page = pages.nodes.findLast((node) => node.getBoundingClientRect().top < middle) ?? pages.nodes[0];
  if (!page?.isConnected) return;
  const { top, height } = page.getBoundingClientRect();
  const at = clamped(Math.max(0, Math.min(0.95, (middle - top) / height)));
  selectBox([page.page, 0.35, at, 0.65, clamped(at + 0.05)]);
}

const describeBox = ({ box, isNew }) => [
  element("h3", `A box on page ${box[0]}`),
  element("p.note", isNew ? "Drag on the page. Or move this box with the arrows, and size it with Shift and the arrows." : "All that is under it is blacked out."),
];

const boxActions = ({ box, isNew }) => (isNew
  ? [["Enter", "Black it out", () => toggleBox(box)], ["Escape", "Cancel", () => selectBox(null)]]
  : [["Delete", "Remove the box", () => toggleBox(box)]]);

document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move || !selected?.isNew) return;
  event.preventDefault();
  const [page, ...edges] = selected.box;
  const [left, top, right, bottom] = edges.map((edge, index) => clamped(edge + (event.shiftKey && index < 2 ? 0 : BOX_STEP * move[index % 2])));
  if (left < right && top < bottom) selectBox([page, left, top, right, bottom]);
  reveal();
}, true);
