// The server's page: it sends the pasted text, and shows the answer as a report would.
async function tagText() {
  const headers = { "Content-Type": "application/json" };
  if (data.needs_token) headers.Authorization = `Bearer ${byId("token").value}`;
  const body = JSON.stringify({ text: byId("text").value });
  const row = await (await fetch("tag?explain=true", { method: "POST", headers, body })).json();
  if (row.error) throw new Error(row.error);
  data.labels = [...new Set([...data.labels, ...row.entities.map((entity) => entity.label).sort()])];
  byId("documents").append(element("article", renderText(row, findingsOf(row))));
  return counted(row.entities.length, "entity", "entities");
}

byId("token").hidden = !data.needs_token;
byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("documents").replaceChildren();
  clearSelection();
  byId("tag").disabled = true;
  byId("status").textContent = "Reading…";
  byId("status").textContent = await tagText().catch((error) => `That failed: ${error.message}`);
  byId("tag").disabled = false;
});
