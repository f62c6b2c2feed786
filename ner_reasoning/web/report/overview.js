// The top of the report: what to do next, and the scores.
const MAX_NAMES = 8;
const percent = (share) => (100 * share).toFixed(1);
const nameIn = (doc, span) => quote(doc, span).replace(/\s+/g, " ");
// An error goes under its gold name, if it has one.
const nameOf = (finding) => nameIn(finding.doc, finding.mistake?.gold ?? finding);

function drawSubject(documents) {
  const total = (pick) => documents.reduce((sum, doc) => sum + pick(doc).length, 0);
  const changed = total((doc) => doc.entities.filter(isChanged));
  const withdrawn = total((doc) => doc.findings.filter((finding) => finding.kind === "withdrawn"));
  const lines = [
    `The model ${data.model}, on ${data.input}`,
    `${counted(documents.length, "document")}, ${counted(total((doc) => doc.entities), "entity", "entities")}, ` +
      `${changed.toLocaleString("en")} changed and ${withdrawn.toLocaleString("en")} withdrawn by the reasoner`,
  ];
  byId("subject").append(...lines.map((line) => paragraph(line)));
  if (!data.model_labelled) return;
  byId("subject").append(element("p.warning",
    `A model made the labels of ${counted(data.model_labelled, "document")}. There the errors and the ` +
    "scores show only agreement with that model, and not whether either is right."));
}

function drawAdvice(documents, findings) {
  if (!data.scores) return byId("advice").append(leastSureNames(findings));
  const mentions = (side) => groupBy(documents.flatMap((doc) => doc[side].map((span) => nameIn(doc, span))), (name) => name);
  const [inGold, found] = [mentions("gold"), mentions("entities")];
  const lists = [
    ["Most often missed", "missed errors", inGold, "Label more documents that have these, or add an “always” correction."],
    ["Most often false", "spurious errors", found, "Check whether the gold lacks them. If not, add a “never” correction."],
    ["Most often mislabelled or miscut", "label or boundary errors", inGold, "Check that the training data labels these in one way."],
  ];
  for (const [title, show, all, advice] of lists) {
    const errors = [...groupBy(findings.filter(FILTERS.get(show)), nameOf)].sort(([, a], [, b]) => b.length - a.length);
    const items = errors.map(([name, places]) => ({ name, places, note: `${places.length} of ${all.get(name).length}` }));
    byId("advice").append(nameList(title, show, items, advice));
  }
}

function leastSureNames(findings) {
  const doubtful = findings.filter((finding) => finding.kind === "entity" && finding.confidence < 0.9);
  const names = groupBy(doubtful.sort((a, b) => a.confidence - b.confidence), nameOf);
  const items = [...names].map(([name, places]) => ({ name, places, note: places[0].confidence.toFixed(2) }));
  return nameList("Least sure", "", items, "The input has no gold labels, so errors cannot be counted. Check these first.");
}

function nameList(title, show, items, advice) {
  const links = (some) => some.map(({ name, places, note }) => {
    const visit = () => goToMatch({ ...NO_FILTERS, show, name }, places[0]);
    return element("li", link(visit, name, " ", element("small", note)));
  });
  const list = element("ul", ...links(items.slice(0, MAX_NAMES)));
  const showAll = () => {
    list.lastChild.replaceWith(...links(items.slice(MAX_NAMES)));
    list.children[MAX_NAMES].firstChild.focus();
  };
  if (items.length > MAX_NAMES) list.append(element("li", link(showAll, `all ${counted(items.length, "name")}`)));
  return element("div", element("h2", title), ...(items.length ? [list, paragraph(advice)] : [paragraph("None.")]));
}

function drawScores() {
  const { scores, scores_of_model: ofModel } = data;
  const section = (heading, ...content) => byId("scores").append(element("div", element("h2", heading), ...content));
  const scoreTable = ({ labels, overall }) => table(["", "P", "R", "F1", "gold"],
    [...Object.entries(labels), ["overall", overall]].map(([label, score]) =>
      [label, percent(score.precision), percent(score.recall), percent(score.f1), score.gold]));
  const title = data.model_labelled ? "Agreement" : "Scores";
  section(ofModel ? `${title} of the model alone` : title, scoreTable(ofModel ?? scores));
  if (ofModel) section(`${title} with the corrections`, scoreTable(scores), paragraph("Rules that were written from these documents flatter this table."));

  // The misses come first, so that a narrow screen shows them however many labels follow.
  const labels = Object.keys(scores.labels);
  const confusion = new Map(Object.entries(scores.confusion));
  const rows = [...labels, "(none)"].map((gold) => {
    const counts = new Map(Object.entries(confusion.get(gold) ?? {}));
    return [gold === "(none)" ? "spurious" : gold, ...["(none)", "(boundary)", ...labels].map((found) => counts.get(found) ?? "")];
  });
  section(`Gold (rows) against found${ofModel ? ", with the corrections" : ""}`, table(["", "missed", "boundary", ...labels], rows));
}
