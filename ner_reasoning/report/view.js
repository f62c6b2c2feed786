"use strict";
// A document's text, with its marks.
const data = JSON.parse(document.getElementById("data").textContent);
const HUES = [210, 140, 180, 90, 245, 160, 225, 115];
const byId = (id) => document.getElementById(id);
const isChanged = (entity) => !entity.correction && entity.first_pass_label !== entity.label;
const overlap = (a, b) => a.start < b.end && b.start < a.end;
const within = (inner, outer) => outer.start <= inner.start && inner.end <= outer.end;
const asSpan = ([start, end, label]) => ({ start, end, label });
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// Strings become text nodes here, so nothing that a document holds is ever read as markup.
function element(tag, ...children) {
  const node = document.createElement(tag);
  for (const child of children) node.append(child);
  return node;
}

function table(header, rows) {
  const row = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  return element("table", row("th", header), ...rows.map((cells) => row("td", cells)));
}

// What a reviewer goes through: the entities, and the places that lack or have lost one.
function findingsOf(doc) {
  const mistakes = doc.mistakes ?? [];
  const wrong = new Map(mistakes.filter((m) => m.predicted).map((m) => [String(m.predicted), m]));
  const finding = (kind, span, more) => ({ ...span, kind, ...more });
  return [
    ...doc.entities.map((e) => finding("entity", e, { mistake: wrong.get(String([e.start, e.end, e.label])) })),
    ...mistakes.filter((m) => !m.predicted).map((mistake) => finding("missed", asSpan(mistake.gold), { mistake })),
    ...doc.withdrawn.map((span) => finding("withdrawn", span)),
    ...(doc.removed ?? []).map((span) => finding("removed", span)),
  ];
}

// Everything that covers a stretch of a document, as {start, end, kind, item}.
function marksOf(doc, findings, hits) {
  const mark = (kind, item, { start, end } = item) => ({ start, end, kind, item });
  return [
    ...findings.map((own) => mark("finding", own)),
    ...findings.filter((own) => own.mistake?.kind === "boundary").map((own) => mark("gold", own, asSpan(own.mistake.gold))),
    ...doc.entities.flatMap((e) => e.evidence.map((other) => mark("source", other))),
    ...(doc.names ?? []).map((name) => mark("name", name)),
    ...doc.lexicon.flatMap((passage) => passage.matches.map((m) => mark("match", m, asSpan(m.token)))),
    ...hits.map((hit) => mark("hit", hit)),
  ];
}

// The findings that are not `isWanted` fade, and the keyboard passes them by.
function renderText(doc, findings, isWanted = () => true, hits = []) {
  const characters = Array.from(doc.text); // offsets count code points
  const view = { doc, findings, characters, pieces: [], quote: (s) => characters.slice(s.start, s.end).join("") };
  const marks = marksOf(doc, findings, hits).sort((a, b) => a.start - b.start);
  const cuts = [...new Set([0, characters.length, ...marks.flatMap((m) => [m.start, m.end])])];
  cuts.sort((a, b) => a - b);
  const paragraph = element("p");
  let open = [];
  let next = 0;
  cuts.slice(1).forEach((end, index) => {
    const start = cuts[index];
    open = open.filter((mark) => mark.end > start);
    while (next < marks.length && marks[next].start <= start) open.push(marks[next++]);
    const text = view.quote({ start, end });
    if (!open.length) return paragraph.append(text);
    const piece = { start, end, text, node: element("span", text), marks: [...open] };
    decorate(piece, isWanted, view);
    for (const event of ["click", "focus"]) piece.node.addEventListener(event, () => select(piece, view));
    view.pieces.push(piece);
    paragraph.append(piece.node);
  });
  return paragraph;
}

const itemsOf = (piece, ...kinds) => [...new Set(piece.marks.filter((m) => kinds.includes(m.kind)).map((m) => m.item))];

function decorate(piece, isWanted, view) {
  const { node } = piece;
  const findings = itemsOf(piece, "finding");
  const entities = findings.filter((own) => own.kind === "entity");
  node.classList.add(...findings.map((own) => own.kind));
  for (const { mistake, start } of itemsOf(piece, "finding", "gold").filter((own) => own.mistake)) {
    node.classList.add("wrong", mistake.kind);
    const gold = mistake.kind === "label" || mistake.kind === "missed" ? `: ${mistake.gold[2]}` : "";
    if (piece.start === Math.min(start, mistake.gold?.[0] ?? start)) node.dataset.error = mistake.kind + gold;
  }
  node.classList.toggle("hit", itemsOf(piece, "hit").length > 0);
  node.classList.toggle("changed", entities.some(isChanged));
  node.classList.toggle("filtered", findings.length > 0 && !findings.some(isWanted));
  if (entities.length) node.style.setProperty("--hue", HUES[data.labels.indexOf(entities.at(-1).label) % HUES.length]);
  const ending = findings.filter((own) => own.end === piece.end);
  const labels = ending.filter((own) => own.kind === "entity").map((entity) => entity.label);
  if (labels.length) node.dataset.label = labels.join(" ");
  if (ending.some(isWanted)) {
    node.tabIndex = 0;
    node.setAttribute("role", "button");
    node.setAttribute("aria-label", ending.map((own) => `${view.quote(own)}, ${own.kind} ${own.label}`).join("; "));
  }
}
