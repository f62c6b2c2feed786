// The server's page, for one pasted text. The server keeps nothing, so the page holds the plan and
// the actions. The text is private, so it stays out of the address.
const PART_CHARACTERS = 20000; // A longer text goes in parts, so that Cancel frees the server.
let pasted = { text: "", plan: null, actions: [] };
let threshold = null; // With none, the server uses its own.
let reading = null;

const call = (path, record) => post(path, record, byId("token").value, { signal: reading?.signal, seconds: patienceFor(record.text) }).catch((failure) => {
  if (failure.needsToken) {
    showForm();
    byId("token-box").hidden = false;
    byId("token").focus();
  }
  throw failure;
});

async function ask({ action }) {
  let { actions } = pasted;
  if (action) actions = action.kind === "undo" ? actions.slice(0, -1) : [...actions, action];
  const answer = await call("view", { ...pasted, actions });
  pasted.actions = actions;
  return answer;
}

function* partsOf(text) {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + PART_CHARACTERS;
    if (end < text.length) {
      const breaks = ["\n\n", "\n", "。", " "].map((gap) => text.lastIndexOf(gap, end - gap.length) + gap.length);
      end = breaks.find((at) => at > start + PART_CHARACTERS / 2) ?? end + /[\udc00-\udfff]/.test(text[end]);
    }
    yield text.slice(start, end);
  }
}

async function planOf(text) {
  const whole = { marks: [], kept: [] };
  let offset = 0;
  for (const part of partsOf(text)) {
    const { plan, labels } = await call(threshold ? `plan?threshold=${threshold}` : "plan", { text: part });
    const marks = plan.marks.map((mark) => ({ ...mark, start: mark.start + offset, end: mark.end + offset }));
    const kept = plan.kept.map((span) => span.map((at) => at + offset));
    Object.assign(whole, plan, { marks: [...whole.marks, ...marks], kept: [...whole.kept, ...kept] });
    data.labels = labels;
    offset += [...part].length;
    byId("done").value += part.length / text.length;
  }
  return whole;
}

function showForm() {
  byId("form").hidden = false;
  byId("progress").textContent = "";
  for (const id of ["review", "sensitivity", "copy", "edit"]) byId(id).hidden = true;
}

function showReading(controller) {
  reading = controller;
  byId("cancel").hidden = byId("done").hidden = !reading;
  byId("find").hidden = byId("text").readOnly = Boolean(reading);
  byId("done").value = 0;
}

// The decisions hold at another threshold, but not for another text.
async function find() {
  const text = byId("text").value;
  const focused = document.activeElement;
  byId("failure").textContent = "";
  showForm();
  if (!text.trim()) throw new Failure("Paste some text first.");
  showReading(new AbortController());
  try {
    const plan = await planOf(text);
    if (text !== pasted.text) [pasted.actions, visited.length] = [[], 0];
    [pasted, selected] = [{ ...pasted, text, plan }, null];
    await update();
  } catch (failure) {
    if (reading.signal.aborted) return;
    throw failure;
  } finally {
    showReading(null);
  }
  byId("form").hidden = true;
  for (const id of ["sensitivity", "copy", "edit"]) byId(id).hidden = false;
  byId("threshold").value = Math.log10(pasted.plan.threshold);
  byId("threshold-value").textContent = pasted.plan.threshold;
  byId("reset").hidden = !threshold;
  tab = view.queue.length ? "queue" : "names";
  draw();
  (focused === byId("threshold") ? focused : byId("reading")).focus();
}

function drawHeader() {
  byId("progress").textContent = `${counted(view.placeholders.length, "mention")} hidden. Read it before you share it.`;
}

// A page that came over plain HTTP from another machine may not write to the clipboard.
async function copyRedacted() {
  try {
    await navigator.clipboard.writeText(redactedText());
    byId("progress").textContent = "Copied.";
  } catch {
    const box = Object.assign(element("textarea"), { value: redactedText(), readOnly: true, rows: 12, cols: 50 });
    box.onfocus = () => box.select();
    await converse("This browser did not let the page copy. The text is selected, so that you can.", (choice) => [box, element("div.controls", choice("Close", ""))]);
  }
}

const slid = () => Number((10 ** byId("threshold").value).toPrecision(2));
const findAt = (value) => inTurn(() => {
  threshold = value;
  return find();
});

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!reading) inTurn(find);
});
byId("cancel").addEventListener("click", () => reading?.abort());
byId("threshold").addEventListener("input", () => (byId("threshold-value").textContent = slid()));
byId("threshold").addEventListener("change", () => findAt(slid()));
byId("reset").addEventListener("click", () => findAt(null));
on("edit", () => {
  showForm();
  byId("text").focus();
});
on("copy", copyRedacted);
byId("token-box").hidden = !data.needs_token;
byId("tabs").lastElementChild.hidden = true;
