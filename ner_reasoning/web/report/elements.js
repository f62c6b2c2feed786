"use strict";
// The page's data, and the helpers that make its elements.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// Strings become text nodes here, so nothing that a document holds is ever read as markup.
function element(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children) node.append(child);
  return node;
}

const paragraph = (...children) => element("p", ...children);

function link(onClick, ...children) {
  const button = element("button.link", ...children);
  button.addEventListener("click", onClick);
  return button;
}

function table(header, rows) {
  const row = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  return element("div.table", element("table", row("th", header), ...rows.map((cells) => row("td", cells))));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
