// The report's documents: its filters, its search, and its pages.
const PAGE_DOCUMENTS = 20;
const PAGE_CHARACTERS = 15000;
const CONTROLS = ["show", "label", "below", "search"];
const FIELDS = [...CONTROLS, "name", "page"];
const NO_FILTERS = { show: "", label: "", below: "", search: "", name: "" };
const documents = data.documents.map(readRow);
// The gold side of a boundary error is a finding too, but the error is counted once.
const isCounted = (finding) => isMarked(finding) && finding.kind !== "gold";
const allFindings = documents.flatMap((doc) => doc.findings.filter(isCounted));

const isError = (...kinds) => (finding) => kinds.includes(finding.mistake?.kind);
const isCorrected = (finding) => finding.kind === "removed" || Boolean(finding.correction);
const hasLabel = (finding, label) => [finding, finding.mistake?.gold, finding.mistake?.predicted].some((span) => span?.label === label);
const GOLD_FILTERS = [
  ["all errors", (finding) => Boolean(finding.mistake)],
  ...["missed", "spurious", "label", "boundary"].map((kind) => [`${kind} errors`, isError(kind)]),
  ["label or boundary errors", isError("label", "boundary")],
  ["right entities", (finding) => finding.kind === "entity" && !finding.mistake && finding.doc.partial?.[finding.label] !== 0],
];
const FILTERS = new Map([
  ...(data.scores ? GOLD_FILTERS : []),
  ["changed by the reasoner", (finding) => finding.kind === "withdrawn" || (finding.kind === "entity" && isChanged(finding))],
  ...(allFindings.some(isCorrected) ? [["changed by a correction", isCorrected]] : []),
]);

// What the filters and the search keep: the pages of documents, and the matches to step through.
function makeListing({ show, label, below, name, search }) {
  const tests = [
    FILTERS.get(show),
    label && ((finding) => hasLabel(finding, label)),
    below && ((finding) => finding.confidence < Number(below)),
    name && ((finding) => nameOf(finding) === name),
  ].filter(Boolean);
  const isWanted = (finding) => tests.every((test) => test(finding));
  const wantedIn = (doc) => doc.findings.filter((finding) => isCounted(finding) && isWanted(finding));
  const pattern = search.trim() && patternOf(search.trim(), wordStart(search.trim()));
  // A hit in a document's id is the empty place at its start.
  const hitsIn = (doc) => {
    const wanted = wantedIn(doc);
    const inText = placesOf(pattern, doc.text).filter((hit) => !tests.length || wanted.some((finding) => overlap(finding, hit)));
    return placesOf(pattern, doc.title).length ? [{ start: 0, end: 0 }, ...inText] : inText;
  };

  const filtered = tests.length ? documents.filter((doc) => wantedIn(doc).length) : documents;
  let matches = tests.length ? filtered.flatMap(wantedIn) : [];
  if (pattern) matches = filtered.flatMap((doc) => hitsIn(doc).map((hit) => ({ ...hit, doc })));
  const kept = pattern ? [...new Set(matches.map((match) => match.doc))] : filtered;
  return { isWanted, matches, kept, pages: paginate(kept), isSearch: Boolean(pattern), isNarrowed: Boolean(pattern || tests.length) };
}

function paginate(kept) {
  const pages = [[]];
  let characters = 0;
  for (const doc of kept) {
    characters += doc.text.length;
    const count = pages.at(-1).length;
    if (count === PAGE_DOCUMENTS || (count > 0 && characters > PAGE_CHARACTERS)) {
      pages.push([]);
      characters = doc.text.length;
    }
    pages.at(-1).push(doc);
  }
  return pages;
}

let listing = null;
function listingOf(choices) {
  const key = JSON.stringify(Object.keys(NO_FILTERS).map((field) => choices[field]));
  if (listing?.key !== key) listing = { ...makeListing(choices), key };
  return listing;
}

const pageNumber = () => Math.min(Math.max(Number.parseInt(state.page) || 1, 1), listing.pages.length);
const isCurrent = (match) => (listing.isSearch ? placeKey(match.doc, match) === state.place : match.key === state.selected);

let drawnPage = null;
function drawPage() {
  const shown = listingOf(state).pages[pageNumber() - 1];
  // A selection must not draw the documents again, or the tag that has the focus would be lost.
  if (shown !== drawnPage) byId("documents").replaceChildren(...(shown.length ? shown.map(drawArticle) : [paragraph("Nothing matches.")]));
  drawnPage = shown;
  drawControls(shown);
  return shown;
}

function drawArticle(doc) {
  const hits = listing.isSearch ? listing.matches.filter((match) => match.doc === doc) : [];
  doc.heading = element("h2", doc.title);
  doc.heading.classList.toggle("hit", hits.some((hit) => hit.end === 0));
  return element("article", doc.heading, drawText(doc, listing.isWanted, hits.filter(length)));
}

function drawControls(shown) {
  const { kept, matches, pages, isSearch } = listing;
  // A box that is being typed into may hold a half-made number or syllable, and is left alone.
  for (const id of CONTROLS) if (byId(id) !== typedControl) byId(id).value = state[id];
  byId("name").hidden = !state.name;
  byId("name").textContent = `Only “${state.name}” ✕`;

  const first = kept.indexOf(shown[0]) + 1;
  const range = shown.length > 1 ? `${first} to ${first + shown.length - 1}` : first;
  for (const pager of document.querySelectorAll(".pager")) {
    const [previous, position, next] = pager.children;
    position.textContent = (pages.length > 1 ? `${range} of ` : "") + counted(kept.length, "document");
    previous.disabled = pageNumber() === 1;
    next.disabled = pageNumber() === pages.length;
  }
  const current = matches.findIndex(isCurrent) + 1;
  const total = isSearch ? counted(matches.length, "hit") : counted(matches.length, "match", "matches");
  byId("count").textContent = current ? `${current} of ${total}` : total;
  byId("stepper").hidden = !listing.isNarrowed;
  byId("previous-match").disabled = byId("next-match").disabled = !matches.length;
}

function goToMatch(choices, match) {
  const { pages, matches, isSearch } = listingOf({ ...state, ...choices });
  match ??= matches[0];
  const page = String(pages.findIndex((shown) => shown.includes(match.doc)) + 1);
  goTo({ ...choices, page, selected: isSearch ? "" : match.key, place: isSearch ? placeKey(match.doc, match) : "" });
}

// The steps go on from wherever the reader last was on this page, or else from its top. They go
// round at the ends.
function step(direction) {
  const { matches } = listing;
  if (!matches.length) return;
  const current = matches.findIndex(isCurrent);
  const from = drawnPage.includes(lastPlace?.doc) ? lastPlace : { doc: drawnPage[0], start: -1, end: -1 };
  const side = (match) => Math.sign(match.doc.number - from.doc.number || match.end - from.end || from.start - match.start);
  const isAhead = (match) => side(match) === direction;
  const nearest = direction > 0 ? matches.find(isAhead) ?? matches[0] : matches.findLast(isAhead) ?? matches.at(-1);
  goToMatch({}, current < 0 ? nearest : matches.at((current + direction) % matches.length));
}

// Other documents are shown from their top, unless the reader is still above them.
function showDocuments(changes, control) {
  lastPlace = null;
  go({ page: "", selected: "", place: "", ...changes }, control);
  if (byId("listing").getBoundingClientRect().top < 0) byId("listing").scrollIntoView();
}

function addControls() {
  const option = (value, keep) => new Option(`${value} (${allFindings.filter(keep).length})`, value);
  byId("show").append(new Option("everything", ""), ...[...FILTERS].map(([name, keep]) => option(name, keep)));
  byId("label").append(new Option("any", ""), ...data.labels.map((label) => option(label, (finding) => hasLabel(finding, label))));
  for (const id of CONTROLS) {
    const control = byId(id);
    const isTyped = control.matches("input");
    control.addEventListener(isTyped ? "input" : "change", () => showDocuments({ [id]: control.value }, isTyped ? control : null));
  }
  byId("name").addEventListener("click", () => showDocuments({ name: "" }));
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && step(event.shiftKey ? -1 : 1));
  byId("previous-match").addEventListener("click", () => step(-1));
  byId("next-match").addEventListener("click", () => step(1));
  for (const pager of document.querySelectorAll(".pager")) {
    const [previous, , next] = pager.children;
    previous.addEventListener("click", () => showDocuments({ page: String(pageNumber() - 1) }));
    next.addEventListener("click", () => showDocuments({ page: String(pageNumber() + 1) }));
  }
}

document.body.classList.toggle("has-gold", Boolean(data.scores));
drawSubject(documents);
drawAdvice(documents, allFindings);
if (data.scores) drawScores();
addControls();
start();
