// The lists: the names to check, every name of the run, and the documents.
const PAGE_ROWS = 100;
const LABEL_MEANINGS = new Map(Object.entries({
  PER: "person", ORG: "organisation", LOC: "place", ADDRESS: "address", ID: "identifier", EMAIL: "e-mail address",
  PHONE: "phone number", ACCOUNT: "account number", CARD: "card number", BIRTH_DATE: "date of birth",
  SECRET: "password or key", TIME: "date or time", NUM: "amount", MISC: "other name", FOREIGN: "another language",
}));
const meaningOf = (label) => LABEL_MEANINGS.get(label) ?? label;
const REASONS = {
  pattern: "it has the form of one, or follows a word that announces one", rule: "you or a rule asked for it",
  person: "it was marked by hand", once: "you chose so for this mention", mention: "it is a form of a name that is hidden",
  column: "its column holds names or identifiers", language: "the model cannot read this language",
};
const singleSpaced = (text) => text.replace(/\s+/g, " ");
const tinted = (node, label) => (node.style.setProperty("--hue", hueOf(label)), node);

let names = new Map(); // The mentions of each entity, in the order of the documents.
let tab = "queue";
let maxRows = PAGE_ROWS;

// What is told of an entity. Its `lead` is the mention that most needs a look.
function summaryOf(mentions) {
  if (mentions.summary) return mentions.summary;
  const byState = groupBy(mentions, (mention) => mention.state);
  const weight = ({ confidence, why }) => (why === "mention" ? -1 : confidence);
  const surest = (some) => some.reduce((a, b) => (weight(b) > weight(a) ? b : a));
  const lead = byState.has("near") ? surest(byState.get("near")) : mentions[0];
  const isShouted = (form) => form === form.toUpperCase() || form === form.toLowerCase();
  const forms = [...new Set(mentions.map((mention) => singleSpaced(mention.text)))];
  forms.sort((a, b) => b.length - a.length || isShouted(a) - isShouted(b));
  const counts = [["hidden", "hidden"], ["near", "showing"], ["kept", "kept"]]
    .filter(([state]) => byState.has(state)).map(([state, word]) => `${byState.get(state).length.toLocaleString("en")} ${word}`);
  const files = new Set(mentions.map((mention) => mention.document)).size;
  const count = counts.join(", ") + (files > 1 ? ` in ${counted(files, "document")}` : "");
  const state = ["near", "hidden", "kept"].find((each) => byState.has(each));
  const label = (byState.get("hidden")?.[0] ?? mentions.find((mention) => mention.label))?.label ?? "";
  return (mentions.summary = { name: forms[0], forms, count, state, label, lead, surest: surest(byState.get(state)) });
}

function reasonOf({ state, why, confidence }) {
  const share = confidence < 0.01 ? "under 1%" : `${Math.min(99, Math.round(100 * confidence))}%`;
  if (state === "kept") return "Kept, as you chose.";
  if (state === "near") return `Still showing: the model gives it ${share}, too little to hide it.`;
  return `Hidden: ${REASONS[why] ?? `the model gives it ${share}`}.`;
}

const isListed = (mentions) => mentions.some((mention) => mention.state !== "near") || view.checked.has(mentions[0].entity);
const labelRank = (label) => [...LABEL_MEANINGS.keys(), label].indexOf(label);

// Each item has the `words` that a search looks in, and knows how to `open` and `draw` itself.
function nameItem(mentions) {
  const { entity } = mentions[0];
  return {
    isCurrent: entity === selected?.entity,
    words: () => summaryOf(mentions).forms.join(" "),
    open: () => goTo(summaryOf(mentions).lead),
    draw() {
      const { name, forms, count, state, label, surest } = summaryOf(mentions);
      const badge = { near: "still showing", hidden: meaningOf(label), kept: "kept" }[state];
      const more = forms.length > 1 ? `Also ${forms.slice(1).join("; ")}.` : reasonOf(surest).replace(/^[^:]*: (.)/, (_, first) => first.toUpperCase());
      return [element("b", view.checked.has(entity) ? "✓ " : "", name), tinted(element(`span.mark.${state}`, badge), label), element("small", `${count}. ${more}`)];
    },
  };
}

function fileItem(doc) {
  const hidden = () => counted(doc.mentions.filter((mention) => mention.state === "hidden").length, "mention");
  return {
    isCurrent: doc.index === view.shown,
    words: () => doc.name,
    open: () => showDocument(doc.index),
    draw: () => [
      element("b", doc.is_checked ? "✓ " : "", shortName(doc)),
      element("span.note", doc.refusal ? "no copy" : doc.is_checked ? "checked" : "to read"),
      element("small", doc.refusal ?? `${hidden()} hidden`),
    ],
  };
}

// A name that is typed is hidden at every place where it stands, as one that is selected is.
const typedItem = (name) => ({
  isTyped: true,
  open: () => hideEverywhere({ entity: "", text: name }),
  draw: () => [element("b", `Hide “${name}” wherever it occurs`)],
});

function itemsOf(list) {
  if (list === "files") return documents.map(fileItem);
  if (list === "queue") return view.queue.map((entity) => nameItem(names.get(entity)));
  const ranked = [...names.values()].filter(isListed).map((mentions) => ({ mentions, rank: labelRank(mentions[0].label) }));
  return ranked.sort((a, b) => a.rank - b.rank || b.mentions.length - a.mentions.length).map(({ mentions }) => nameItem(mentions));
}

function listedItems() {
  const typed = byId("search").value.trim();
  const found = itemsOf(tab).filter((item) => !typed || item.words().toLowerCase().includes(typed.toLowerCase()));
  return typed && tab !== "files" ? [...found, typedItem(typed)] : found;
}

function drawList() {
  const counts = { queue: `To check ${view.queue.length}`, names: `Names ${[...names.values()].filter(isListed).length}`, files: `Documents ${documents.length}` };
  for (const button of byId("tabs").children) {
    button.textContent = counts[button.dataset.tab];
    button.setAttribute("aria-pressed", button.dataset.tab === tab);
  }
  const items = listedItems();
  const current = items.findIndex((item) => item.isCurrent);
  const first = current < maxRows ? 0 : current - PAGE_ROWS / 2; // Only the rows near the current one are drawn.
  const rows = items.slice(first, first + maxRows).map((item, index) => {
    const row = button(() => openItem(item), ...item.draw());
    row.className = "row";
    row.tabIndex = first + index === Math.max(current, 0) ? 0 : -1;
    row.setAttribute("aria-current", Boolean(item.isCurrent));
    return element("li", row);
  });
  if (rows.length < items.length) rows.push(element("li.note", button(() => (maxRows = items.length, drawList()), `Show all ${items.length.toLocaleString("en")}`)));
  if (!rows.length) rows.push(element("li.note", tab === "queue" ? "Nothing doubtful is left. Now read the text through: a name that the model is blind to is in no list." : "There is nothing here."));
  const hadFocus = byId("list").contains(document.activeElement);
  byId("list").replaceChildren(...rows);
  if (hadFocus) byId("list").querySelector("[tabindex='0']")?.focus({ preventScroll: true });
}

async function openItem(item) {
  document.body.classList.remove("is-listing");
  await item.open();
  byId("list").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function stepInList(direction) {
  const items = listedItems().filter((item) => !item.isTyped);
  const current = items.findIndex((item) => item.isCurrent);
  if (items.length) return openItem(items.at(current < 0 ? 0 : (current + direction) % items.length));
}

function showTab(list) {
  document.body.classList.toggle("is-listing", list !== tab || !document.body.classList.contains("is-listing"));
  [tab, maxRows, byId("search").value, byId("list").scrollTop] = [list, PAGE_ROWS, "", 0];
  drawList();
}
