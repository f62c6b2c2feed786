// The server's page. It only ever shows the answer to the text and the threshold that stand in it.
// The text is private, so it stays out of the address.
const FIELDS = ["threshold"];
const SLOW_SECONDS = 5;
// The latest request: its `text` and `threshold`, then its `doc` and `redacted` text or a `failure`.
let answer = null;
let drawnDocument = null;

async function ask() {
  answer?.controller.abort();
  const asked = { text: byId("text").value, threshold: state.threshold, controller: new AbortController() };
  answer = asked;
  draw();
  const update = (changes) => {
    Object.assign(asked, changes);
    if (asked === answer && !asked.controller.signal.aborted) draw();
  };
  const request = (path, options = {}) => {
    const query = new URLSearchParams(asked.threshold ? { ...options, threshold: asked.threshold } : options);
    return post(`${path}?${query}`, asked.text, byId("token").value, asked.controller.signal);
  };
  const timer = setTimeout(() => update({ isSlow: true }), 1000 * SLOW_SECONDS);
  try {
    update({ doc: readRow(await request("tag", { explain: true, entity_ids: true }), 0) });
    update({ redacted: (await request("redact")).text });
  } catch (failure) {
    update({ failure });
    if (failure.needsToken && asked === answer) {
      byId("token-box").hidden = false;
      byId("token").focus();
    }
  }
  clearTimeout(timer);
}

function drawPage() {
  const isStale = Boolean(answer) && (answer.isStale || answer.threshold !== state.threshold);
  const current = isStale ? null : answer;
  const doc = current?.doc ?? null;
  if (doc !== drawnDocument) {
    byId("documents").replaceChildren(...(doc ? [element("article", drawText(doc))] : []));
    byId("entities").replaceChildren(...(doc ? entityLinks(doc) : []));
  }
  drawnDocument = doc;
  byId("result").hidden = !doc;
  byId("status").textContent = isStale ? "The text or the threshold has changed. Find the entities again." : statusLine(current);
  byId("failure").textContent = current?.failure ? (doc ? "There is no redacted text. " : "") + current.failure.message : "";
  byId("tag").textContent = current?.failure ? "Try again" : "Find entities";

  byId("redaction").hidden = current?.redacted === undefined;
  if (byId("redacted").textContent !== (current?.redacted ?? "")) byId("copied").textContent = "";
  if (byId("redacted").textContent !== current?.redacted) byId("redacted").textContent = current?.redacted ?? "";
  byId("lower-threshold").hidden = Boolean(state.threshold);

  byId("threshold").value = state.threshold || 0.5;
  byId("threshold").classList.toggle("unset", !state.threshold);
  byId("threshold-value").textContent = state.threshold ? Number(state.threshold).toFixed(2) : "the server's own";
  byId("reset").hidden = !state.threshold;
  return doc ? [doc] : [];
}

function statusLine(current) {
  if (current?.doc) return counted(current.doc.entities.length, "mention");
  if (!current || current.failure) return "";
  return current.isSlow ? `No answer yet. This page waits ${patienceFor(current.text)} seconds for one.` : "Finding entities…";
}

// One line for each entity, under its fullest name. It selects the first mention, which lights the others.
function entityLinks(doc) {
  const entities = groupBy(doc.findings.filter(({ kind }) => kind === "entity"), (mention) => mention.entity_id ?? mention.key);
  return [...entities.values()].map((mentions) => {
    const [name, ...forms] = [...new Set(mentions.map((mention) => mention.text))].sort((a, b) => b.length - a.length);
    const note = [mentions[0].label, counted(mentions.length, "mention"), ...(forms.length ? [`also ${forms.join(", ")}`] : [])];
    return element("li", link(() => goTo({ selected: mentions[0].key, place: "" }), name, " ", element("small", note.join(", "))));
  });
}

// A page that came over plain HTTP from another machine may not write to the clipboard.
async function copyRedacted() {
  try {
    await navigator.clipboard.writeText(answer.redacted);
    byId("copied").textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren(byId("redacted"));
    byId("copied").textContent = "This browser did not let the page copy. The text is selected, so that you can.";
  }
}

// A text that has not been sent, or was edited since, waits for the button.
function askForThreshold() {
  if (answer && !answer.isStale && answer.threshold !== state.threshold) ask();
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  ask();
});
byId("text").addEventListener("input", () => {
  if (!answer || answer.isStale) return;
  answer.isStale = true;
  answer.controller.abort();
  amend({ selected: "", place: "" });
});
byId("threshold").addEventListener("input", ({ target: slider }) => go({ threshold: slider.value }, slider));
byId("threshold").addEventListener("change", askForThreshold);
byId("reset").addEventListener("click", () => {
  go({ threshold: "" });
  askForThreshold();
});
byId("copy").addEventListener("click", copyRedacted);
byId("token-box").hidden = !data.needs_token;
start();
addEventListener("popstate", askForThreshold);
