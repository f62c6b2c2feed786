// The report: scores, filters, search and pages. The address holds the choices, so Back restores them.
const { documents, scores } = data;
const PAGE_SIZE = 20;
const CONTROLS = ["filter", "label", "below", "search"];
const percent = (share) => (100 * share).toFixed(1);
const entries = documents.map((doc, number) => ({
  doc,
  name: typeof doc.id === "string" ? doc.id : JSON.stringify(doc.id ?? number + 1),
  findings: findingsOf(doc),
}));
const everyFinding = entries.flatMap((entry) => entry.findings);
const isCorrected = (own) => own.kind === "removed" || Boolean(own.correction);
const hasLabel = (own, label) => own.label === label || own.mistake?.gold?.[2] === label;
const filters = new Map([
  ["all documents", () => true],
  ["changed by the reasoner", (own) => own.kind === "withdrawn" || (own.kind === "entity" && isChanged(own))],
  ...(everyFinding.some(isCorrected) ? [["changed by a correction", isCorrected]] : []),
  ...(scores ? [["all errors", (own) => Boolean(own.mistake)]] : []),
  ...Object.keys(scores?.errors ?? {}).map((kind) => [`${kind} errors`, (own) => own.mistake?.kind === kind]),
]);
let page = 0;

function showScores() {
  const count = (pick) => documents.reduce((sum, d) => sum + pick(d).length, 0);
  byId("subject").textContent = `The model ${data.model}, on ${data.input}`;
  byId("totals").textContent =
    `${counted(documents.length, "document")}, ${counted(count((d) => d.entities), "entity", "entities")}, ` +
    `${count((d) => d.entities.filter(isChanged))} changed and ` +
    `${count((d) => d.withdrawn)} withdrawn by the reasoner`;
  if (!scores) return;
  document.body.classList.add("has-gold");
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

function addOptions() {
  const option = (value, keep) => new Option(`${value} (${everyFinding.filter(keep).length})`, value);
  const [[everything], ...others] = filters;
  byId("filter").append(new Option(`${everything} (${documents.length})`, everything), ...others.map((own) => option(...own)));
  const labels = data.labels.map((label) => option(label, (own) => hasLabel(own, label)));
  byId("label").append(new Option("any", ""), ...labels);
}

function hitsIn(text, pattern) {
  let [units, points] = [0, 0];
  const inCodePoints = (offset) => {
    points += Array.from(text.slice(units, offset)).length;
    units = offset;
    return points;
  };
  return [...text.matchAll(pattern)].map((hit) => ({ start: inCodePoints(hit.index), end: inCodePoints(hit.index + hit[0].length) }));
}

function showPage(wanted) {
  const [filter, label, below, query] = CONTROLS.map((id) => byId(id).value.trim());
  const isWanted = (own) => filters.get(filter)(own) && (!label || hasLabel(own, label)) && (!below || own.confidence < below);
  const isFiltered = byId("filter").selectedIndex > 0 || label || below;
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
  const has = (text) => text.search(pattern) >= 0;
  const chosen = entries.filter((e) => (!isFiltered || e.findings.some(isWanted)) && (has(e.name) || has(e.doc.text)));
  const last = Math.max(0, Math.ceil(chosen.length / PAGE_SIZE) - 1);
  page = Math.min(Math.max(wanted, 0), last);
  const from = page * PAGE_SIZE;
  const shown = chosen.slice(from, from + PAGE_SIZE);
  byId("documents").replaceChildren(...shown.map(({ doc, name, findings }) => {
    const heading = element("h2", name);
    heading.classList.toggle("hit", Boolean(query) && has(name));
    return element("article", heading, renderText(doc, findings, isWanted, query ? hitsIn(doc.text, pattern) : []));
  }));
  clearSelection();
  const matching = chosen.reduce((sum, entry) => sum + entry.findings.filter(isWanted).length, 0);
  byId("count").textContent = isFiltered ? `${counted(matching, "match", "matches")} in ${counted(chosen.length, "document")}` : "";
  byId("position").textContent = shown.length ? `${from + 1} to ${from + shown.length} of ${chosen.length}` : "none";
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === last;
  if (scrollY > byId("documents").offsetTop) byId("scores").scrollIntoView();
}

function go(wanted, isStep = true) {
  showPage(wanted);
  const choices = new URLSearchParams([...CONTROLS.map((id) => [id, byId(id).value]), ["page", page]]);
  history[isStep ? "pushState" : "replaceState"](null, "", `#${choices}`);
}

function restore() {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const id of CONTROLS) {
    byId(id).value = choices.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).selectedIndex = 0;
  }
  showPage(Number.parseInt(choices.get("page")) || 0);
}

for (const id of ["filter", "label"]) byId(id).addEventListener("change", () => go(0));
for (const id of ["below", "search"]) byId(id).addEventListener("input", () => go(0, false));
byId("previous").addEventListener("click", () => go(page - 1));
byId("next").addEventListener("click", () => go(page + 1));
addEventListener("popstate", restore);
showScores();
addOptions();
restore();
