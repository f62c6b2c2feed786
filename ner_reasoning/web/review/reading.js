// The document as its copy will read, and the words that one selects in it.
let characters = []; // Offsets count code points, and a string's own would count an emoji twice.
let drawn = {};
let drawPages = () => false; // A folder's page replaces this.

const isPressed = (id) => byId(id).getAttribute("aria-pressed") === "true";
const shownDocument = () => documents[view.shown];
const shortName = (doc) => doc.name.split(/[\\/]/).at(-1);
const slice = (start, end) => characters.slice(start, end).join("");

function drawDocument() {
  const doc = shownDocument();
  const wanted = { doc, placeholders: view.placeholders.join(), asText: isPressed("as-text") };
  byId("reading").classList.toggle("shows-names", isPressed("originals"));
  // Drawing it again for nothing would lose the words that are being selected.
  if (Object.keys(wanted).some((key) => wanted[key] !== drawn[key])) {
    if (doc.index !== drawn.doc?.index) byId("reading").scrollTop = 0;
    drawn = wanted;
    characters = [...view.text];
    doc.mentions.filter(({ state }) => state === "hidden").forEach((mention, index) => (mention.placeholder = view.placeholders[index]));
    const notes = doc.notes.map((note) => element("p.note", `${note}.`));
    if (doc.refusal) byId("reading").replaceChildren(element("p.warning", `This document will have no copy: ${doc.refusal}.`));
    else if (!drawPages(doc, notes)) byId("reading").replaceChildren(...notes, drawText(doc));
  }
  paintMarks();
}

function drawText(doc) {
  const text = element("p.text");
  let position = 0;
  const addWords = (end) => {
    if (position < end) text.append(Object.assign(element("span", slice(position, end)), { start: position }));
  };
  for (const mention of doc.mentions) {
    if (mention.start < position) continue;
    addWords(mention.start);
    text.append(markOf(mention));
    position = mention.end;
  }
  addWords(characters.length);
  return text;
}

const markOf = (mention) => Object.assign(tinted(element(`span.mark.${mention.state}`), mention.label), { mention });

// The selected name shows its own words, since one cannot judge a placeholder.
function paintMarks() {
  for (const node of byId("reading").querySelectorAll(".mark:not(.box)")) {
    const { mention } = node;
    const isTogether = mention.entity === selected?.entity;
    node.classList.toggle("together", isTogether);
    node.classList.toggle("selected", isTogether && mention.start === selected.start);
    const showsWords = mention.state !== "hidden" || isTogether || isPressed("originals");
    const words = showsWords ? (node.closest(".page") ? "" : mention.text) : mention.placeholder;
    if (node.textContent !== words) node.textContent = words;
  }
}

function reveal() {
  const node = byId("reading").querySelector(".selected");
  const [mark, frame] = [node?.getBoundingClientRect(), byId("reading").getBoundingClientRect()];
  if (node && (mark.top < frame.top || mark.bottom > frame.bottom)) node.scrollIntoView({ block: "center" });
}

function redactedText() {
  let position = 0;
  const pieces = shownDocument().mentions.filter(({ state }) => state === "hidden").map(({ start, end, placeholder }) => {
    const before = slice(position, start);
    position = end;
    return before + placeholder;
  });
  return pieces.join("") + slice(position);
}

// The whole words that the browser's selection touches. A mark is taken whole.
function selectedWords() {
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const nodes = [...byId("reading").querySelectorAll(".text > span")].filter((node) => range?.intersectsNode(node));
  const spans = nodes.map((node) => {
    const words = node.textContent;
    const from = node.firstChild === range.startContainer ? range.startOffset : 0;
    const to = node.firstChild === range.endContainer ? range.endOffset : words.length;
    const offset = (units) => node.start + [...words.slice(0, units)].length;
    return from < to && (node.mention ?? { start: offset(from), end: offset(to) });
  }).filter(Boolean);
  if (!spans.length) return null;
  let [start, end] = [spans[0].start, spans.at(-1).end];
  const isLetter = (at) => new RegExp(LETTER, "u").test(characters[at] ?? "");
  while (start < end && /[\s,;:]/.test(characters[start])) start++;
  while (start < end && /[\s,;:]/.test(characters[end - 1])) end--;
  if (start === end) return null;
  while (isLetter(start) && isLetter(start - 1)) start--;
  while (isLetter(end - 1) && isLetter(end)) end++;
  const same = shownDocument().mentions.find((mention) => mention.start === start && mention.end === end);
  return same ?? { document: view.shown, start, end, text: slice(start, end), entity: "" };
}

document.addEventListener("selectionchange", () => {
  const words = view && selectedWords();
  if (!words || (words.start === selected?.start && words.end === selected.end)) return;
  selected = words;
  drawPanel();
});

byId("reading").addEventListener("click", ({ target }) => {
  if (!getSelection().isCollapsed || target.closest(".page") && !target.mention) return;
  selected = target.mention ?? null;
  draw();
});
