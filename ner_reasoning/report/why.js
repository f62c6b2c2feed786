// The panel, which says why the model decided as it did.
const MOST_QUOTED = 6;
const QUOTED_CHARACTERS = 120;
const SENTENCE_END = /(?<=[^\s.]{4}[.!?]|\s[.!?])\s|(?<=[。！？])|\n/u;
const line = (text) => element("p", text);
const named = (span, view) => `${view.quote(span)} (${span.label})`;
let selected = null;

function select(piece, view) {
  clearSelection();
  selected = piece.node;
  // A first reading that the reasoner moved is told of once, with the entity that it became.
  const successors = (own) => view.findings.filter((other) => other.kind === "entity" && overlap(other, own));
  const findings = new Set(itemsOf(piece, "finding", "gold").flatMap((own) =>
    own.kind === "withdrawn" && successors(own).length ? successors(own) : [own]));
  const evidence = [...findings].flatMap((own) => own.evidence ?? []);
  for (const other of view.pieces) {
    if (evidence.some((span) => within(other, span))) other.node.classList.add("evidence");
  }
  piece.node.classList.add("selected");
  const names = findings.size ? [] : itemsOf(piece, "name");
  const parts = [
    ...[...findings].flatMap((own) => describe(own, view)),
    ...names.map((name) => line(`The name list has ${name.text} as ${name.label}.`)),
    ...describeAttention(piece),
  ];
  byId("details").replaceChildren(...(parts.length ? parts : [line("The model found nothing here.")]));
  byId("panel").classList.add("open");
  byId("panel").scrollTop = 0;
  uncover(piece.node);
}

function clearSelection() {
  for (const node of document.querySelectorAll("article .selected, article .evidence")) {
    node.classList.remove("selected", "evidence");
  }
  byId("details").replaceChildren("Select an entity, or any marked text, to see why.");
  byId("panel").classList.remove("open");
}

// Scroll until neither the controls above nor, on a narrow screen, the panel below hides the node.
function uncover(node) {
  const { top, bottom } = node.getBoundingClientRect();
  const isOver = getComputedStyle(byId("panel")).position === "fixed";
  const highest = isOver ? 0 : Math.max(0, document.querySelector("nav")?.getBoundingClientRect().bottom ?? 0);
  const lowest = innerHeight - (isOver ? byId("panel").offsetHeight : 0);
  if (top < highest || bottom > lowest) scrollBy(0, (top + bottom - highest - lowest) / 2);
}

function describe(own, view) {
  const stories = {
    entity: () => describeEntity(own, view),
    missed: () => [],
    withdrawn: () => [line(`The first pass found it as ${own.label}, and the last withdrew it.`)],
    removed: () => [line(`The model found it as ${own.label}, and a correction removed it.`)],
  };
  const gold = own.mistake?.gold ? named(asSpan(own.mistake.gold), view) : "nothing";
  return [
    element("h3", link(own, view, view.quote(own))),
    ...(own.mistake ? [line(`Error (${own.mistake.kind}). Gold: ${gold}.`)] : []),
    ...stories[own.kind](),
    ...describeMentions(own, view),
    ...describeLists(own, view),
  ];
}

function describeEntity(entity, view) {
  if (entity.correction) return [line(`${entity.label}, by a correction (${entity.correction}).`)];
  const parts = [line(`${entity.label}, with confidence ${entity.confidence.toFixed(2)}.`)];
  const other = entity.runner_up;
  if (other) {
    const probability = other.probability < 0.005 ? "under 0.01" : other.probability.toFixed(2);
    parts.push(line(`Runner-up: ${other.label ? named(other, view) : "no entity"}, with ${probability}.`));
  }
  if (!isChanged(entity)) return parts;
  const before = view.doc.withdrawn.filter((span) => overlap(span, entity)).map((span) => named(span, view));
  let story = "The first pass did not find it.";
  if (before.length) story = `The first pass read ${before.join(" and ")}, and the last moved the boundary.`;
  if (entity.first_pass_label) story = `The first pass said ${entity.first_pass_label}.`;
  const sources = [...new Set(entity.evidence.map((span) => named(span, view)))];
  const evidence = sources.length ? `Evidence: ${sources.join(", ")}.` : "No other mention stands out as evidence.";
  return [...parts, line(story), line(evidence), quotes(entity.evidence, view)];
}

// The entities with the same text, or whose text is a part of the other's on word borders.
function describeMentions(own, view) {
  const form = (text) => ` ${(text.toLowerCase().match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+|\p{N}+/gu) ?? [text]).join(" ")} `;
  const name = form(view.quote(own));
  const others = view.doc.entities.filter((e) => !overlap(e, own) && (form(e.text).includes(name) || name.includes(form(e.text))));
  const counts = new Map();
  for (const { label } of others) counts.set(label, (counts.get(label) ?? 0) + 1);
  const summary = [...counts].map(([label, count]) => `${count} as ${label}`).join(", ");
  const unquoted = others.filter((e) => !own.evidence?.some((span) => overlap(span, e)));
  // Those that disagree are the ones worth reading.
  unquoted.sort((a, b) => (a.label === own.label) - (b.label === own.label));
  return [element("h2", "Other mentions"), line(`${summary || "None in this document"}.`), quotes(unquoted, view)];
}

function describeLists(own, view) {
  const words = view.doc.lexicon.filter((passage) => overlap(passage, own)).flatMap((passage) => passage.matches);
  const lists = [["word list", words, (word) => word.text], ["name list", view.doc.names ?? [], (name) => named(name, view)]];
  return [element("h2", "Lists"), ...lists.map(([list, matches, show]) => {
    const found = matches.filter((match) => overlap(match, own));
    const isWhole = (match) => match.start === own.start && match.end === own.end;
    const [whole, others] = [found.filter(isWhole), found.filter((m) => !isWhole(m))].map((some) => [...new Set(some.map(show))].join(", "));
    if (whole) return line(`The ${list} has all of it: ${whole}${others && `. It also has ${others}`}.`);
    return line(others ? `The ${list} lacks it as a whole, but has ${others}.` : `No match in a ${list}.`);
  })];
}

function quotes(spans, view) {
  const items = spans.slice(0, MOST_QUOTED).map((span) => {
    const before = view.quote({ start: Math.max(0, span.start - QUOTED_CHARACTERS), end: span.start });
    const after = view.quote({ start: span.end, end: span.end + QUOTED_CHARACTERS });
    const sentence = [before.split(SENTENCE_END).at(-1), element("b", view.quote(span)), after.split(SENTENCE_END)[0]];
    return element("li", link(span, view, ...sentence, ` (${span.label})`));
  });
  return element("ul", ...items, ...(spans.length > MOST_QUOTED ? [element("li", `and ${spans.length - MOST_QUOTED} more`)] : []));
}

// It shows the place and keeps the panel, whose heading leads back.
function link(span, view, ...content) {
  const button = element("button", ...content);
  button.className = "link";
  button.addEventListener("click", () => {
    const { node } = view.pieces.find((piece) => piece.start === span.start);
    uncover(node);
    node.animate([{ backgroundColor: "#c9b2f5" }, {}], 1500);
  });
  return button;
}

// AMMNHT's Figure 3: a row a matched word, a column a pass, darker for more attention.
function describeAttention(piece) {
  const matches = itemsOf(piece, "match");
  if (!matches.length) return [];
  const header = ["word", ...matches[0].attention.map((_, pass) => `pass ${pass + 1}`)];
  const grid = table(header, matches.map((m) => [m.text, ...m.attention.map((w) => w.toFixed(2))]));
  matches.forEach((match, row) => match.attention.forEach((weight, pass) => {
    grid.rows[row + 1].cells[pass + 1].style.background = `rgb(60 130 230 / ${0.7 * weight})`;
  }));
  return [element("h2", `Attention to the word list at ${piece.text}`), grid];
}

function closePanel() {
  selected?.focus({ preventScroll: true });
  clearSelection();
}

byId("close").addEventListener("click", closePanel);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closePanel();
  if (event.key === "Enter" && event.target === selected) {
    selected.click();
    byId("panel").focus({ preventScroll: true });
  }
});
clearSelection();
