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

// These scripts put no space between words, so a name may begin or end at any of their characters.
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]";
const LETTER = `(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}]`;

const HUES = [210, 140, 180, 90, 240, 160, 195, 115];
const USUAL_LABELS = { PER: 0, PERSON: 0, ORG: 1, LOC: 2, MISC: 3, GPE: 4 };

// A label's colour follows from its name alone, so it is the same in every report.
function hueOf(label) {
  const hash = [...label].reduce((sum, character) => (31 * sum + character.codePointAt(0)) % 65521, 0);
  return HUES[Object.hasOwn(USUAL_LABELS, label) ? USUAL_LABELS[label] : hash % HUES.length];
}
