// What the panel says of one finding: whether it is right, and why the model decided as it did.
function describe(finding) {
  const { doc } = finding;
  const heading = element("h3", link(() => goTo({ place: "" }), quote(doc, finding)));
  if (!isMarked(finding)) return [heading, paragraph("The model has no entity here."), ...describeLists(finding), ...describeAttention(finding)];
  return [
    heading,
    ...describeDecision(finding),
    ...describeGold(finding),
    ...describeMentions(finding),
    ...describeLists(finding),
    ...describeAttention(finding),
  ];
}

const listed = (doc, spans) => [...new Set(spans.map((span) => named(doc, span)))].join(", ");
const rounded = (probability) => (probability < 0.005 ? "under 0.01" : probability.toFixed(2));
const overlapping = (spans, finding) => spans.filter((span) => overlap(span, finding));

function describeDecision(finding) {
  const { doc, kind, label } = finding;
  if (kind === "withdrawn") return [paragraph(`The first pass found it as ${label}, and the last withdrew it.`)];
  if (kind === "removed") return [paragraph(`The model found it as ${label}, and a correction removed it.`)];
  if (kind !== "entity") {
    const found = overlapping(doc.entities, finding);
    const removed = overlapping(doc.removed, finding);
    const withdrawn = overlapping(doc.withdrawn, finding);
    return [
      paragraph(`The gold has it as ${label}.`),
      paragraph(found.length ? `Found here: ${listed(doc, found)}.` : "Nothing was found here."),
      ...(removed.length ? [paragraph(`A correction removed the model's ${listed(doc, removed)}.`)] : []),
      ...(withdrawn.length ? [paragraph(`Only the first pass found ${listed(doc, withdrawn)}.`)] : []),
    ];
  }
  if (finding.correction) return [paragraph(`${label}, by a correction (${finding.correction}).`)];
  if (finding.spread_from) {
    const [start, end] = finding.spread_from;
    const sure = finding.confidence === undefined ? "" : `, with confidence ${rounded(finding.confidence)}`;
    return [paragraph(`${label}, because the name was found at another place${sure}:`), quotations(doc, [{ start, end, label }])];
  }
  return [...describeConfidence(finding), ...(isChanged(finding) ? describeChange(finding) : [])];
}

function describeConfidence({ doc, label, confidence, runner_up: other }) {
  const lines = [confidence === undefined ? `${label}.` : `${label}, with confidence ${rounded(confidence)}.`];
  if (other) lines.push(`Runner-up: ${other.label ? named(doc, other) : "no entity"}, with ${rounded(other.probability)}.`);
  return lines.map((line) => paragraph(line));
}

function describeChange(entity) {
  const { doc, evidence } = entity;
  const before = overlapping(doc.withdrawn, entity);
  let story = "The first pass did not find it.";
  if (before.length) story = `The first pass found ${listed(doc, before)}, and the last moved the boundary.`;
  if (entity.first_pass_label) story = `The first pass said ${entity.first_pass_label}.`;
  const sources = evidence.length ? `Evidence: ${listed(doc, evidence)}, as the first pass labelled it.` : "No other mention stands out as evidence.";
  return [paragraph(story), paragraph(sources), quotations(doc, evidence)];
}

function describeGold(finding) {
  const { doc, mistake } = finding;
  if (!data.scores || finding.kind === "missed" || finding.kind === "gold") return [];
  if (doc.partial?.[finding.label] === 0) return [paragraph(`Not judged: this document was not labelled for ${finding.label}.`)];
  if (finding.kind === "entity" && !mistake) return [paragraph("Right: the gold has the same.")];
  const verdict = mistake ? `Error (${mistake.kind}). ` : "";
  const gold = listed(doc, overlapping(doc.gold, finding)) || "nothing";
  const caution = doc.partial?.[finding.label] ? ` Only some of this document's ${finding.label} entities are labelled.` : "";
  return [paragraph(`${verdict}Gold: ${gold}.${caution}`)];
}

function describeMentions(finding) {
  const { doc } = finding;
  const same = sameEntity(finding);
  const sameKeys = new Set(same.map((other) => other.key));
  const others = nameElsewhere(finding).filter((place) => !sameKeys.has(place.key));
  const parts = [];
  if (finding.link) parts.push(paragraph(`Its id in the name list: ${finding.link}.`));
  if (same.length) parts.push(element("h4", "The same entity"), quotations(doc, same));
  if (same.length && !others.length) return parts;
  const counts = [...groupBy(others, (place) => place.status)].map(([status, places]) =>
    `${places.length} ${places[0].kind ? "as " : ""}${status}`);
  const unquoted = others.filter((place) => !finding.evidence?.some((span) => sameOffsets(span, place)));
  // The places that disagree are the ones worth reading.
  unquoted.sort((a, b) => (a.status === statusOf(finding)) - (b.status === statusOf(finding)));
  return [...parts, element("h4", "Other mentions"), paragraph(`${counts.join("; ") || "None in this document"}.`), quotations(doc, unquoted)];
}

const wordMatches = (finding) => overlapping(finding.doc.lexicon, finding).flatMap((passage) => passage.matches);

// A row does not say which lists its model has, so one that matched nowhere is not spoken of.
function describeLists(finding) {
  const { doc } = finding;
  const describeList = (list, matches, show) => {
    const shown = (isWhole) => [...new Set(overlapping(matches, finding).filter((match) => sameOffsets(match, finding) === isWhole).map(show))].join(", ");
    const [whole, others] = [shown(true), shown(false)];
    if (whole) return paragraph(`The ${list} has all of it: ${whole}${others && `. It also has ${others}`}.`);
    return paragraph(others ? `The ${list} lacks it as a whole, but has ${others}.` : `No match in the ${list}.`);
  };
  const parts = [];
  if (doc.lexicon.length) parts.push(describeList("word list", wordMatches(finding), (word) => word.text));
  if (doc.names.length) parts.push(describeList("name list", doc.names, (name) => named(doc, name)));
  return parts.length ? [element("h4", "Lists"), ...parts] : [];
}

// AMMNHT's Figure 3, for each token: a row a matched word, a column a pass, darker for more attention.
function describeAttention(finding) {
  const tokenOf = ({ token: [start, end] }) => ({ start, end });
  const matches = wordMatches(finding).filter((match) => overlap(tokenOf(match), finding));
  if (!matches.length) return [];
  const shaded = (weight) => {
    const cell = element("span.weight", weight.toFixed(2));
    cell.style.setProperty("--weight", weight);
    return cell;
  };
  const header = ["at", "word", ...matches[0].attention.map((_, pass) => `pass ${pass + 1}`)];
  const rows = matches.map((match) => [quote(finding.doc, tokenOf(match)), match.text, ...match.attention.map(shaded)]);
  return [element("h4", "Attention to the word list"), table(header, rows)];
}
