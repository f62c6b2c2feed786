// A document's text, cut into segments where its marks start and end. A tag follows each finding.
// The tag is its tab stop, and reaches it even where shorter findings cover all of its words.

// This sets `doc.segments`, and `tag` on each finding. What is not `isWanted` fades, and Tab skips it.
function drawText(doc, isWanted = () => true, hits = []) {
  const marks = [...doc.findings, ...hits].sort((a, b) => a.start - b.start);
  const cuts = [...new Set([0, doc.text.length, ...marks.flatMap((mark) => [mark.start, mark.end])])];
  cuts.sort((a, b) => a - b);
  const endingAt = groupBy(doc.findings.filter(isMarked), (finding) => finding.end);
  const text = element("p.text");
  let covering = [];
  let next = 0;
  doc.segments = cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    covering = covering.filter((mark) => mark.end > start);
    while (marks[next]?.start <= start) covering.push(marks[next++]);
    const node = drawSegment(quote(doc, { start, end }), covering, isWanted);
    text.append(node, ...(endingAt.get(end) ?? []).map((finding) => drawTag(finding, isWanted(finding))));
    return { start, end, node };
  });
  return text;
}

function drawSegment(words, marks, isWanted) {
  const node = element("span", words);
  // A tap means the shortest finding that it touches.
  const findings = marks.filter((mark) => mark.kind).sort((a, b) =>
    isMarked(b) - isMarked(a) || length(a) - length(b) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  if (findings.length < marks.length) node.classList.add("hit");
  if (findings.length) node.dataset.key = findings[0].key;
  const marked = findings.filter(isMarked);
  for (const finding of marked.reverse()) paint(node, finding);
  node.classList.toggle("faded", marked.length > 0 && !marked.some(isWanted));
  return node;
}

// A tag's words are drawn by the style sheet, so that a copy of the text does not have them.
function drawTag(finding, isWanted) {
  const tag = element("button.tag");
  paint(tag, finding);
  tag.classList.toggle("faded", !isWanted);
  tag.dataset.key = finding.key;
  tag.dataset.status = statusOf(finding);
  tag.tabIndex = isWanted ? 0 : -1;
  tag.setAttribute("aria-label", `${quote(finding.doc, finding)}: ${statusOf(finding)}`);
  finding.tag = tag;
  return tag;
}

function paint(node, finding) {
  node.classList.add(finding.kind);
  if (finding.kind !== "entity") return;
  node.style.setProperty("--hue", hueOf(finding.label));
  if (isChanged(finding)) node.classList.add("changed");
  if (finding.mistake) node.classList.add(finding.mistake.kind);
}

// The nodes that show exactly this stretch of a drawn document.
function nodesOf(doc, { start, end }) {
  return doc.segments.slice(cutAt(doc, start), cutAt(doc, end)).map((segment) => segment.node);
}

// The number of segments before an offset. One that runs over the offset is cut in two.
function cutAt(doc, offset) {
  let [low, high] = [0, doc.segments.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (doc.segments[middle].end <= offset) low = middle + 1;
    else high = middle;
  }
  const segment = doc.segments[low];
  if (!segment || segment.start >= offset) return low;
  const rest = { start: offset, end: segment.end, node: segment.node.cloneNode() };
  segment.end = offset;
  for (const half of [segment, rest]) half.node.textContent = quote(doc, half);
  segment.node.after(rest.node);
  doc.segments.splice(low + 1, 0, rest);
  return low + 1;
}
