"use strict";
const { documents, scores } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 20;
const byId = (id) => document.getElementById(id);
const isChanged = (entity) => !entity.correction && entity.first_pass_label !== entity.label;
const isCorrected = (doc) => Boolean(doc.removed) || doc.entities.some((entity) => entity.correction);
const percent = (share) => (100 * share).toFixed(1);
const labels = [...new Set(documents.flatMap((d) => d.entities.map((e) => e.label)))].sort();
let page = 0;

// Strings become text nodes here, so nothing that a document holds is ever read as markup.
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function table(header, rows) {
  const row = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  return element("table", row("th", header), ...rows.map((cells) => row("td", cells)));
}

function showScores() {
  const count = (pick) => documents.reduce((sum, d) => sum + pick(d).length, 0);
  byId("totals").textContent =
    `${documents.length} documents, ${count((d) => d.entities)} entities, ` +
    `${count((d) => d.entities.filter(isChanged))} changed and ` +
    `${count((d) => d.withdrawn)} withdrawn by the reasoner`;
  byId("legend").querySelector(".wrong").hidden = !scores;
  if (!scores) return;
  const rows = [...Object.entries(scores.labels), ["overall", scores.overall]].map(
    ([name, s]) => [name, percent(s.precision), percent(s.recall), percent(s.f1), s.gold]);
  const names = Object.keys(scores.labels);
  const columns = [...names, "(boundary)", "(none)"];
  const confusion = [...names, "(none)"].map((gold) => {
    const counts = new Map(Object.entries(scores.confusion[gold] ?? {}));
    return [gold, ...columns.map((found) => counts.get(found) ?? "")];
  });
  byId("scores").append(
    element("div", element("h2", "Scores"), table(["", "P", "R", "F1", "gold"], rows)),
    element("div", element("h2", "Gold (rows) against predicted"), table(["", ...columns], confusion)));
}

const filters = new Map([
  ["all documents", () => true],
  ["changed by the reasoner", (d) => d.withdrawn.length > 0 || d.entities.some(isChanged)],
  ...(documents.some(isCorrected) ? [["changed by a correction", isCorrected]] : []),
  ...Object.keys(scores?.errors ?? {}).map(
    (kind) => [`${kind} errors`, (d) => d.mistakes.some((m) => m.kind === kind)]),
]);

// Everything that covers a stretch of a document, as {start, end, kind, item}.
function marksOf(doc) {
  const mark = (kind, item, start = item.start, end = item.end) => ({ start, end, kind, item });
  return [
    ...doc.entities.map((entity) => mark("entity", entity)),
    ...doc.entities.flatMap((e) => e.evidence.map((other) => mark("source", other))),
    ...doc.withdrawn.map((entity) => mark("withdrawn", entity)),
    ...(doc.removed ?? []).map((entity) => mark("removed", entity)),
    ...(doc.names ?? []).map((name) => mark("name", name)),
    ...(doc.mistakes ?? []).flatMap((m) =>
      [m.gold, m.predicted].filter(Boolean).map(([start, end]) => mark("wrong", m, start, end))),
    ...doc.lexicon.flatMap((sentence) => sentence.matches.map((m) => mark("match", m, ...m.token))),
  ];
}

function renderDocument(doc, number) {
  const characters = Array.from(doc.text); // offsets count code points
  const marks = marksOf(doc).sort((a, b) => a.start - b.start);
  const cuts = [...new Set([0, characters.length, ...marks.flatMap((m) => [m.start, m.end])])];
  cuts.sort((a, b) => a - b);
  const paragraph = element("p");
  const pieces = [];
  let open = [];
  let next = 0;
  cuts.slice(1).forEach((end, index) => {
    const start = cuts[index];
    open = open.filter((mark) => mark.end > start);
    while (next < marks.length && marks[next].start <= start) open.push(marks[next++]);
    const text = characters.slice(start, end).join("");
    if (!open.length) return paragraph.append(text);
    const piece = { start, end, text, node: element("span", text), marks: [...open] };
    decorate(piece);
    const show = () => select(piece, pieces, characters);
    piece.node.addEventListener("click", show);
    piece.node.addEventListener("focus", show);
    pieces.push(piece);
    paragraph.append(piece.node);
  });
  const name = typeof doc.id === "string" ? doc.id : JSON.stringify(doc.id ?? number + 1);
  return element("article", element("h2", name), paragraph);
}

const itemsOf = (piece, kind) => [...new Set(piece.marks.filter((m) => m.kind === kind).map((m) => m.item))];

function decorate(piece) {
  const { node } = piece;
  const entities = itemsOf(piece, "entity");
  for (const { kind } of piece.marks) node.classList.add(kind);
  node.classList.toggle("changed", entities.some(isChanged));
  if (entities.length) node.style.setProperty("--hue", 205 + 137.5 * labels.indexOf(entities.at(-1).label));
  const ending = entities.filter((entity) => entity.end === piece.end);
  if (ending.length) {
    node.dataset.label = ending.map((entity) => entity.label).join(" ");
    node.tabIndex = 0;
  }
}

function select(piece, pieces, characters) {
  for (const node of document.querySelectorAll("article .selected, article .evidence")) {
    node.classList.remove("selected", "evidence");
  }
  const entities = itemsOf(piece, "entity");
  const within = (spans, other) => spans.some((s) => s.start <= other.start && other.end <= s.end);
  const evidence = entities.flatMap((entity) => entity.evidence);
  for (const other of pieces) other.node.classList.toggle("evidence", within(evidence, other));
  piece.node.classList.add("selected");
  const quote = ([start, end, label]) => `${characters.slice(start, end).join("")} (${label})`;
  byId("details").replaceChildren(
    ...entities.flatMap(describeEntity),
    ...itemsOf(piece, "withdrawn").map((e) =>
      element("p", `The first pass found ${e.text} (${e.label}), and the last did not.`)),
    ...itemsOf(piece, "removed").map((e) =>
      element("p", `The model found ${e.text} (${e.label}), and a correction removed it.`)),
    ...itemsOf(piece, "name").map((name) => element("p", `The name list has ${name.text} as ${name.label}.`)),
    ...itemsOf(piece, "wrong").map((m) =>
      element("p", `Error (${m.kind}). Gold: ${m.gold ? quote(m.gold) : "nothing"}.`)),
    ...describeMatches(piece));
}

function describeEntity(entity) {
  const lines = [`${entity.label}, with confidence ${entity.confidence.toFixed(2)}.`];
  if (entity.correction) lines[0] = `${entity.label}, by a correction (${entity.correction}).`;
  if (isChanged(entity)) {
    const before = entity.first_pass_label;
    lines.push(before ? `The first pass said ${before}.` : "The first pass did not find it.");
    const sources = entity.evidence.map((other) => `${other.text} (${other.label})`);
    lines.push(sources.length ? `Evidence: ${sources.join(", ")}.` : "No other mention stands out as evidence.");
  }
  return [element("h3", entity.text), ...lines.map((line) => element("p", line))];
}

// AMMNHT's Figure 3: a row a matched word, a column a pass, darker for more attention.
function describeMatches(piece) {
  const matches = itemsOf(piece, "match");
  if (!matches.length) return [];
  const header = ["word", ...matches[0].attention.map((_, pass) => `pass ${pass + 1}`)];
  const grid = table(header, matches.map((m) => [m.text, ...m.attention.map((w) => w.toFixed(2))]));
  matches.forEach((match, row) => match.attention.forEach((weight, pass) => {
    grid.rows[row + 1].cells[pass + 1].style.background = `rgb(60 130 230 / ${0.7 * weight})`;
  }));
  return [element("h2", `Lexicon attention at ${piece.text}`), grid];
}

function showPage(wanted) {
  const keep = filters.get(byId("filter").value);
  const query = byId("search").value.toLowerCase();
  const chosen = [...documents.entries()].filter(([, d]) => keep(d) && d.text.toLowerCase().includes(query));
  const last = Math.max(0, Math.ceil(chosen.length / PAGE_SIZE) - 1);
  page = Math.min(Math.max(wanted, 0), last);
  const shown = chosen.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  byId("documents").replaceChildren(...shown.map(([number, doc]) => renderDocument(doc, number)));
  const from = page * PAGE_SIZE;
  byId("position").textContent = shown.length ? `${from + 1} to ${from + shown.length} of ${chosen.length}` : "none";
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === last;
  if (scrollY > byId("documents").offsetTop) byId("scores").scrollIntoView();
}

byId("filter").append(...[...filters.keys()].map((name) => element("option", name)));
byId("filter").addEventListener("change", () => showPage(0));
byId("search").addEventListener("input", () => showPage(0));
byId("previous").addEventListener("click", () => showPage(page - 1));
byId("next").addEventListener("click", () => showPage(page + 1));
showScores();
showPage(0);
