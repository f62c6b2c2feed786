// What is selected, what can be done with it, and the keys. Each page defines `ask`, which gets
// a view from its server, and `drawHeader`.
const documents = [];
let view = null;
let selected = null; // This is a mention, or words with no `entity` yet, or a `box`.
let turns = Promise.resolve();

// Steps take turns, so that keys that are pressed quickly each act on what the last one left.
function inTurn(step) {
  turns = turns.then(step).catch(showFailure);
}

function showFailure(failure) {
  if (!(failure instanceof Failure)) return reportError(failure);
  byId("failure").textContent = failure.message;
}

function button(step, ...children) {
  const node = element("button", ...children);
  node.addEventListener("click", () => inTurn(step));
  return node;
}

async function update(request = {}) {
  const answer = await ask({ document: view?.shown ?? 0, since: view?.version ?? 0, ...request });
  if (!request.catch_up) byId("failure").textContent = "";
  view = { ...answer, checked: new Set(answer.checked) };
  for (const doc of answer.documents) {
    for (const mention of doc.mentions) mention.document = doc.index;
    documents[doc.index] = doc;
  }
  if (answer.documents.length) names = groupBy(documents.flatMap((doc) => doc.mentions), (mention) => mention.entity);
  if (selected?.entity) selected = mentionAt(selected);
  if (view.pending && !update.isWaiting) {
    update.isWaiting = true;
    setTimeout(() => inTurn(catchUp), request.catch_up ? 0 : 200); // A decision is drawn first.
  }
}

async function catchUp() {
  const { version } = view;
  update.isWaiting = false;
  await update({ catch_up: true });
  if (view.version === version) drawHeader();
  else draw();
}

const mentionAt = ({ document, start, end }) => documents[document]?.mentions.find((each) => each.start < end && start < each.end) ?? null;

function draw() {
  const doc = shownDocument();
  byId("review").hidden = false;
  byId("title").textContent = shortName(doc);
  byId("title").title = doc.name;
  byId("undo").disabled = !view.can_undo;
  drawHeader();
  drawList();
  drawDocument();
  drawPanel();
}

async function showDocument(index, mention = null) {
  selected = mention;
  getSelection().removeAllRanges();
  if (index !== view.shown) await update({ document: index });
  draw();
  reveal();
}

const goTo = (mention) => showDocument(mention.document, mention);

function stepInMentions(direction) {
  const mentions = names.get(selected?.entity);
  if (mentions) return goTo(mentions.at((mentions.indexOf(selected) + direction) % mentions.length));
}

// A decision that takes a name off the queue leads on to the next.
const visited = [];
async function act(action) {
  const place = tab === "queue" ? view.queue.indexOf(selected?.entity) : -1;
  const before = { shown: view.shown, selected };
  await update({ action });
  visited.push(before);
  getSelection().removeAllRanges();
  if (selected && !selected.entity) selected = mentionAt(selected);
  const isDone = place >= 0 && !view.queue.includes(before.selected.entity);
  const next = isDone && names.get(view.queue[place] ?? view.queue[0]);
  return next ? openItem(nameItem(next)) : draw();
}

async function undo() {
  const before = visited.at(-1) ?? { shown: view.shown, selected };
  await update({ action: { kind: "undo" }, document: before.shown });
  visited.pop();
  await showDocument(before.shown, before.selected && mentionAt(before.selected));
}

const placeOf = ({ document, start, end }) => ({ document, start, end });
const labelOf = ({ entity }) => (entity ? summaryOf(names.get(entity)).label : "");

function pickLabel(text) {
  const labels = [...data.labels].sort((a, b) => labelRank(a) - labelRank(b));
  return pick(`What is “${singleSpaced(text)}”?`, labels.map((label) => [`${meaningOf(label)} (${label})`, label]));
}

async function hideEverywhere(target, label = labelOf(target)) {
  const name = target.entity ? summaryOf(names.get(target.entity)).name : target.text;
  label ||= await pickLabel(name);
  if (!label) return;
  if (!("start" in target)) byId("search").value = "";
  await act({ kind: "hide", ...placeOf(target), entity: target.entity, name, label });
}

async function hideHere(target) {
  const label = labelOf(target) || await pickLabel(target.text);
  if (label) await act({ kind: "hide here", ...placeOf(target), label });
}

async function merge({ entity }) {
  const others = [...names].filter(([other, mentions]) => other !== entity && mentions.some(({ state }) => state === "hidden"));
  const isAlike = ([, mentions]) => summaryOf(mentions).label === labelOf({ entity });
  const options = others.sort((a, b) => isAlike(b) - isAlike(a)).map(([other, mentions]) => [summaryOf(mentions).name, other]);
  const into = await pick(`“${summaryOf(names.get(entity)).name}” is the same as…`, options);
  if (into) await act({ kind: "merge", entity, into, label: labelOf({ entity: into }) });
}

// Each is a key, a button's words, and what they do.
function actionsFor(target) {
  if (!target) return [];
  if (target.box) return boxActions(target);
  const { entity, state, text } = target;
  const isHidden = state === "hidden";
  return [
    ["h", "Hide everywhere", () => hideEverywhere(target)],
    entity && ["k", "Keep everywhere", () => act({ kind: "keep", entity })],
    !isHidden && ["H", "Hide only here", () => hideHere(target)],
    isHidden && ["K", "Keep only here", () => act({ kind: "keep here", ...placeOf(target) })],
    isHidden && ["l", "Label…", () => hideEverywhere(target, "")],
    isHidden && ["m", "Merge…", () => merge(target)],
    isHidden && summaryOf(names.get(entity)).forms.length > 1 && ["s", "Split off", () => act({ kind: "split", entity, name: text })],
  ].filter(Boolean);
}

function drawPanel() {
  const mentions = names.get(selected?.entity);
  let about = [element("p.note", "Click a mark to decide on it, or select any words to hide them.")];
  if (selected?.box) about = describeBox(selected);
  else if (selected) about = [element("h3", singleSpaced(selected.text)), element("p.note", "These words are selected.")];
  if (mentions) {
    const { forms, count, surest } = summaryOf(mentions);
    const others = forms.filter((form) => form !== singleSpaced(selected.text));
    about[0].append(element("small", [meaningOf(labelOf(selected)), selected.placeholder].filter(Boolean).join(" · ")));
    about[1].textContent = `${reasonOf(selected.why === "mention" && surest.state === selected.state ? surest : selected)} ${count}.${others.length ? ` Also ${others.join("; ")}.` : ""}`;
    const position = `${mentions.indexOf(selected) + 1} of ${mentions.length.toLocaleString("en")}`;
    if (mentions.length > 1) about.unshift(button(() => stepInMentions(1), `${position} ›`));
  }
  const keyName = (key) => (/^[A-Z]$/.test(key) ? `⇧${key}` : key.length > 1 ? key : key.toUpperCase());
  const buttons = actionsFor(selected).map(([key, words, step]) => button(step, words, element("kbd", keyName(key))));
  const controls = () => [...byId("panel").querySelectorAll("button")];
  const focused = controls().findIndex((node) => node === document.activeElement);
  const wasFocused = controls()[focused]?.textContent.replace(/\d/g, "");
  byId("about").replaceChildren(...about);
  byId("actions").replaceChildren(...buttons);
  if (focused >= 0) (controls().find((node) => node.textContent.replace(/\d/g, "") === wasFocused) ?? byId("reading")).focus();
}

// Gives the value that the dialog is closed with, or nothing after Escape.
function converse(title, build) {
  const dialog = byId("dialog");
  const choice = (words, value) => {
    const node = element("button", words);
    node.addEventListener("click", () => dialog.close(value));
    return node;
  };
  dialog.replaceChildren(element("h3", title), ...build(choice));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

const pick = (title, options) => converse(title, (choice) => {
  const [search, list] = [Object.assign(element("input"), { placeholder: "Type to narrow, and press Enter" }), element("ul")];
  search.oninput = () => {
    const found = options.filter(([words]) => words.toLowerCase().includes(search.value.toLowerCase()));
    list.replaceChildren(...found.slice(0, PAGE_ROWS).map((option) => element("li", Object.assign(choice(...option), { className: "row" }))));
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  search.oninput();
  return [search, list, element("div.controls", choice("Cancel", ""))];
});

function toggle(id) {
  byId(id).setAttribute("aria-pressed", !isPressed(id));
  draw();
  reveal();
}

function showGuide() {
  const labels = [...data.labels].sort((a, b) => labelRank(a) - labelRank(b));
  const terms = labels.flatMap((label) => [element("dt", tinted(element("span.mark.hidden", label), label)), element("dd", LABEL_MEANINGS.get(label) ?? "a label of this model's own")]);
  byId("labels").replaceChildren(...terms);
  byId("guide").showModal();
}

const on = (id, step) => byId(id).addEventListener("click", () => inTurn(step));
on("undo", undo);
on("originals", () => toggle("originals"));
on("help", showGuide);
for (const node of byId("tabs").children) node.addEventListener("click", () => inTurn(() => showTab(node.dataset.tab)));
byId("search").addEventListener("input", () => {
  if (tab === "queue") tab = "names";
  drawList();
});

const ARROWS = { ArrowDown: () => stepInList(1), ArrowUp: () => stepInList(-1), ArrowRight: () => stepInMentions(1), ArrowLeft: () => stepInMentions(-1) };

function press(key) {
  const step = actionsFor(selected).find(([each]) => each === key)?.[2] ?? ARROWS[key];
  return step?.();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!view || byId("review").hidden || event.isComposing || event.defaultPrevented || target.closest("dialog")) return;
  if (target === byId("search") && ["Enter", "Escape", "ArrowDown"].includes(event.key)) {
    event.preventDefault();
    byId("reading").focus();
    if (event.key !== "Escape") inTurn(() => listedItems()[0] && openItem(listedItems()[0]));
  }
  if (target.matches("input, textarea") || event.altKey) return;
  // Shift decides the case, so that Caps Lock does not turn "everywhere" into "only here".
  let key = /^[a-z]$/i.test(event.key) ? (event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase()) : event.key;
  if (event.ctrlKey || event.metaKey) key = key === "z" ? "u" : "";
  const control = [...document.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key && !node.hidden);
  if (key === "/") {
    event.preventDefault();
    document.body.classList.add("is-listing");
    byId("search").select();
  } else if (control) {
    control.click();
  } else if (!(event.shiftKey && key in ARROWS)) {
    if (key in ARROWS || actionsFor(selected).some(([each]) => each === key)) event.preventDefault();
    inTurn(() => press(key));
  }
});
