// The other places where a document has a name, and quotations of them.
const MAX_QUOTED = 6;
const QUOTED_CHARACTERS = 120;
const WORD = new RegExp(`${UNSPACED}|(?:${LETTER})+`, "gu");
// A stop before a capital, unless it ends an initial or a title.
const LIKELY_STOP = /(?<!(?:^|\P{L})(?:\p{L}|Mrs?|Ms|Dr|Prof|St|No|vs))[.!?]["'”’)]*(?=\s+["'“‘(]?\p{Lu})/gu;
const wordStart = (text) => (new RegExp(`^${LETTER}`, "u").test(text) ? `(?<!${LETTER})` : "");
const wordsOf = (text) => ` ${(text.toLowerCase().match(WORD) ?? [text]).join(" ")} `;

// The other entities that have the same `entity_id`.
function sameEntity(finding) {
  if (finding.kind !== "entity" || !finding.entity_id) return [];
  return finding.doc.findings.filter((other) =>
    other.kind === "entity" && other.entity_id === finding.entity_id && other !== finding);
}

// Each place with the same words, whether anything marks it or not, and each marked name that holds
// those words or is a part of them. Every place comes with its `status`.
function nameElsewhere(finding) {
  const { doc } = finding;
  const name = quote(doc, finding);
  const words = wordsOf(name);
  const isAlike = (text) => wordsOf(text).includes(words) || words.includes(wordsOf(text));
  const marked = doc.findings.filter((other) => ["entity", "missed", "removed"].includes(other.kind));
  const alike = marked.filter((other) => !overlap(other, finding) && isAlike(quote(doc, other)));
  const taken = new Uint8Array(doc.text.length);
  for (const { start, end } of [finding, ...alike]) taken.fill(1, start, end);

  const after = new RegExp(`${LETTER}$`, "u").test(name) ? `(?!${LETTER})` : "";
  // "us" is no mention of "US".
  const isCommonWord = (text) => text !== name && text === text.toLowerCase();
  const bare = placesOf(patternOf(name, wordStart(name), after), doc.text).filter((place) =>
    !taken.subarray(place.start, place.end).includes(1) && !isCommonWord(quote(doc, place)));
  const statusAt = (place) => (marked.some((other) => overlap(other, place)) ? "overlapping another name" : "not marked");
  return [
    ...alike.map((other) => ({ ...other, status: statusOf(other) })),
    ...bare.map((place) => ({ ...place, status: statusAt(place) })),
  ].sort((a, b) => a.start - b.start);
}

// A list of places in their sentences. Each leads to its place, and the panel stays as it is.
function quotations(doc, places, limit = MAX_QUOTED) {
  const items = places.slice(0, limit).map((place) => {
    const { start, end, isCutBefore, isCutAfter } = contextOf(doc, place);
    const before = (isCutBefore ? "…" : "") + doc.text.slice(start, place.start).trimStart();
    const after = doc.text.slice(place.end, end).trimEnd() + (isCutAfter ? "…" : "");
    const visit = () => goTo({ place: placeKey(doc, place) });
    return element("li", link(visit, before, element("b", quote(doc, place)), after, ` (${place.status ?? place.label})`));
  });
  const list = element("ul", ...items);
  const showAll = () => {
    const whole = quotations(doc, places, Infinity);
    list.replaceWith(whole);
    whole.children[limit].firstChild.focus();
  };
  if (places.length > limit) list.append(element("li", link(showAll, `Show ${places.length - limit} more`)));
  return list;
}

// The model's sentences, and the likely stops within them: a model cuts its text only where it is sure.
function sentenceEnds(doc) {
  const stops = placesOf(LIKELY_STOP, doc.text).map((stop) => stop.end);
  const isInName = new Uint8Array(doc.text.length);
  for (const { start, end } of [...doc.entities, ...doc.gold]) isInName.fill(1, start + 1, end);
  return [...doc.sentence_ends, ...stops.filter((end) => !isInName[end])].sort((a, b) => a - b);
}

// The place's sentence. Of a long one, the whole words that are near.
function contextOf(doc, place) {
  doc.ends ??= sentenceEnds(doc);
  const sentenceStart = doc.ends.findLast((end) => end <= place.start) ?? 0;
  const sentenceEnd = doc.ends.find((end) => end >= place.end) ?? doc.text.length;
  let start = Math.max(sentenceStart, place.start - QUOTED_CHARACTERS);
  let end = Math.min(sentenceEnd, place.end + QUOTED_CHARACTERS);
  const isBorder = (offset) => !isLowSurrogate(doc.text[offset]) && !(isInWord(doc.text[offset - 1]) && isInWord(doc.text[offset]));
  while (start > sentenceStart && start < place.start && !isBorder(start)) start++;
  while (end < sentenceEnd && end > place.end && !isBorder(end)) end--;
  return { start, end, isCutBefore: start > sentenceStart, isCutAfter: end < sentenceEnd };
}

const isLowSurrogate = (unit) => /[\udc00-\udfff]/.test(unit);
const isInWord = (unit) => new RegExp(`(?!${UNSPACED})\\S`, "u").test(unit);
