// A row as the report uses it: a text and its findings, which are the places that one can select.
//
// A finding's kind is "entity"; "missed" or "gold", for a gold entity that the model left out or
// found with other ends; "removed" or "withdrawn", for what a correction or the last pass took away;
// or "listed", for a match in one of the model's lists.
const KINDS = ["entity", "missed", "gold", "removed", "withdrawn", "listed"];
const overlap = (a, b) => a.start < b.end && b.start < a.end;
const sameOffsets = (a, b) => a.start === b.start && a.end === b.end;
const length = (span) => span.end - span.start;
const quote = (doc, span) => doc.text.slice(span.start, span.end);
const named = (doc, span) => `${quote(doc, span)} (${span.label})`;
const isFromModel = (entity) => !entity.correction && !entity.spread_from;
const isChanged = (entity) => isFromModel(entity) && "first_pass_label" in entity && entity.first_pass_label !== entity.label;

function readRow(row, number) {
  const absent = { withdrawn: [], removed: [], lexicon: [], names: [], sentence_ends: [], mistakes: [], gold: [] };
  const doc = { ...absent, ...inCodeUnits(row), number };
  doc.title = typeof row.id === "string" ? row.id : `Document ${JSON.stringify(row.id ?? number + 1)}`;
  doc.findings = findingsOf(doc);
  return doc;
}

// A row's offsets count code points, and JavaScript counts an emoji or a rare character twice.
function inCodeUnits(row) {
  if (!/[\u{10000}-\u{10ffff}]/u.test(row.text)) return row;
  const units = [0];
  for (const character of row.text) units.push(units.at(-1) + character.length);
  return JSON.parse(JSON.stringify(row), (key, value) => {
    if (key === "start" || key === "end") return units[value];
    const holdsOffsets = ["token", "spread_from", "sentence_ends"].includes(key) && Array.isArray(value);
    return holdsOffsets ? value.map((offset) => units[offset]) : value;
  });
}

function findingsOf(doc) {
  const keyOf = (kind, { start, end, label }) => [doc.number, start, end, kind, label].join(".");
  const finding = (kind, span, mistake) => ({ ...span, kind, mistake, doc, key: keyOf(kind, span) });
  const ofEntity = new Map(doc.mistakes.filter((m) => m.predicted).map((m) => [keyOf("entity", m.predicted), m]));
  const ofKind = (kind) => doc.mistakes.filter((mistake) => mistake.kind === kind);
  // What the last pass only moved is told of with the entity that it became.
  const changed = doc.entities.filter(isChanged);
  const withdrawn = doc.withdrawn.filter((span) => !changed.some((entity) => overlap(entity, span)));
  const tokens = new Map(doc.lexicon.flatMap((passage) => passage.matches).map((match) => match.token));
  const findings = [
    ...doc.entities.map((entity) => finding("entity", entity, ofEntity.get(keyOf("entity", entity)))),
    ...ofKind("missed").map((mistake) => finding("missed", mistake.gold, mistake)),
    ...ofKind("boundary").map((mistake) => finding("gold", mistake.gold, mistake)),
    ...doc.removed.map((span) => finding("removed", span)),
    ...withdrawn.map((span) => finding("withdrawn", span)),
    ...doc.names.map((span) => finding("listed", span)),
    ...[...tokens].map(([start, end]) => finding("listed", { start, end })),
  ];
  return findings.sort((a, b) => a.end - b.end || b.start - a.start);
}

// The model's lists only explain: their matches get no mark, and are not counted.
const isMarked = (finding) => finding.kind !== "listed";

// The words of a finding's tag, which also say what it is wherever else it is mentioned.
function statusOf(finding) {
  if (finding.kind !== "entity") return `${finding.kind} ${finding.label}`;
  if (!finding.mistake) return finding.label;
  if (finding.mistake.kind === "label") return `${finding.label}, gold ${finding.mistake.gold.label}`;
  return `${finding.mistake.kind} ${finding.label}`;
}

// The pattern that finds a text, whatever its case and its white space.
function patternOf(text, before = "", after = "") {
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(before + literal + after, "giu");
}

function placesOf(pattern, text) {
  return [...text.matchAll(pattern)].map((hit) => ({ start: hit.index, end: hit.index + hit[0].length }));
}
