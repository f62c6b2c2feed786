// The page of `review`. The token follows the address's #, so it is in no request's address.
const call = (path, record) => post(path, record, location.hash.slice(1)).catch((failure) => {
  throw failure.needsToken ? new Failure("Open the whole address that `review` printed last. Each start has a new one.") : failure;
});
const ask = (request) => call("view", request);
const unchecked = () => documents.filter((doc) => !doc.is_checked && !doc.refusal);

function drawHeader() {
  const doc = shownDocument();
  const readable = documents.filter((each) => !each.refusal).length;
  const refused = documents.length - readable;
  byId("progress").textContent = [
    `${(readable - unchecked().length).toLocaleString("en")} of ${counted(readable, "document")} checked`,
    refused && `${refused.toLocaleString("en")} unreadable`,
    view.pending && `updating ${view.pending.toLocaleString("en")}…`,
  ].filter(Boolean).join(" · ");
  byId("check").hidden = Boolean(doc.refusal);
  byId("check").textContent = doc.is_checked ? "✓ Checked" : "Mark as checked";
  byId("check").setAttribute("aria-pressed", doc.is_checked);
  byId("as-text").hidden = !(data.shows_pages && doc.has_pages);
  byId("add-box").hidden = !showsPages(doc);
  if (!selected?.box) drawBoxes();
}

async function check() {
  selected = null;
  await act({ kind: "check", document: view.shown });
  const next = unchecked().find((doc) => doc.index > view.shown) ?? unchecked()[0];
  if (shownDocument().is_checked && next) await showDocument(next.index);
}

// The server asks before it replaces a file.
async function save(path, title, lines) {
  const control = byId(path);
  const words = control.textContent;
  const attempt = (force) => {
    control.textContent = "Writing…";
    return call(path, { force }).finally(() => (control.textContent = words));
  };
  let answer = await attempt(false);
  if (answer.question) {
    if (!await converse(answer.question, (choice) => [element("div.controls", choice("Cancel", ""), choice("Replace it", "yes"))])) return;
    answer = await attempt(true);
  }
  await tell(title, [...answer.lines, ...lines]);
}

const tell = (title, lines) => converse(title, (choice) => [...lines.map((line) => paragraph(line)), element("div.controls", choice("Close", ""))]);

function uncheckedLines(consequence) {
  const count = unchecked().length;
  return count ? [`${counted(count, "document has", "documents have")} not been checked${consequence}.`] : [];
}

on("check", check);
on("as-text", () => toggle("as-text"));
on("add-box", addBox);
on("write", () => save("write", "The copies", uncheckedLines("")));
on("teach", () => save("teach", "Saved for training", uncheckedLines(", and only what is checked is gold")));
addEventListener("hashchange", () => location.reload());
inTurn(async () => {
  await update();
  if (view.queue.length) await goTo(summaryOf(names.get(view.queue[0])).lead);
  else await showDocument(unchecked()[0]?.index ?? 0);
  if (data.notices.length) await tell("Since the last review", data.notices);
});
