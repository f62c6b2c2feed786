"""Expands a grammar of templates into labelled text.

A grammar's file has a line `[rule]`, and then a template on each line, with \\n and \\t escaped.

    ⟦a|b|c⟧         One of these.
    {rule}          One of the rule's templates, or a value of the source with that name.
    {rule:PER}      The same, marked with a label.
    {rule@2}        The same, for the document's second party. `@?` is any of its first three
                    parties, and `@+` a new one. The rules inside it go on with that party.
    {$rule}         The same text whenever it is asked for this party in this document.
    {rule!upper}    The same, through one of FILTERS.
    {rule*2-5}      From two to five of them.
    {%##-??}        Random digits for "#", and capitals for "?".
"""

import re
import string
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

from ner_reasoning.text.document import Document, Span

FILTERS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "title": string.capwords,
    "capital": lambda text: text[:1].upper() + text[1:],
    "initial": lambda text: text[:1],
    "login": lambda text: re.sub("[^a-z]", "", text.lower()) or "user",
    "line": lambda text: text.replace("\n", ", "),
}
_CHOICE = re.compile("⟦([^⟦⟧]*)⟧")
_SLOT = re.compile(
    r"\{(?:%(?P<pattern>[^}:!]+)|(?P<rule>\$?[a-z_]+))(?:@(?P<party>[\d?+]))?"
    r"(?::(?P<label>[A-Z_]+))?(?:!(?P<filter>[a-z]+))?(?:\*(?P<min>\d+)-(?P<max>\d+))?\}"
)


class Grammar:
    def __init__(self, path: Path, sources: Mapping[str, Callable[[], str]], rng: Random) -> None:
        self._rules: dict[str, list[str]] = {}
        self._sources, self._rng = sources, rng
        self._remembered: dict[tuple[str, str], str] = {}
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
                templates = self._rules[heading[1]] = []
            elif line and not line.startswith("//"):
                templates.append(line.replace("\\n", "\n").replace("\\t", "\t"))

    def document(self, rule: str) -> Document:
        self._remembered.clear()
        text, spans = self._expand_rule(rule, party="1")
        document = Document(text, model_labelled="a grammar of model-written templates")
        document.add_entities(spans)
        return document

    def _expand_rule(self, rule: str, party: str) -> tuple[str, list[Span]]:
        if rule.startswith("$"):
            if (rule, party) not in self._remembered:
                self._remembered[rule, party] = self._expand_rule(rule[1:], party)[0]
            return self._remembered[rule, party], []
        if rule in self._sources:
            return self._sources[rule](), []
        template = self._rng.choice(self._rules[rule])
        while choice := _CHOICE.search(template):
            chosen = self._rng.choice(choice[1].split("|"))
            template = template[: choice.start()] + chosen + template[choice.end() :]

        text, spans, position = "", [], 0
        for slot in _SLOT.finditer(template):
            text += template[position : slot.start()]
            position = slot.end()
            for _ in range(self._rng.randint(int(slot["min"] or 1), int(slot["max"] or 1))):
                part, inner = self._fill(slot, party)
                spans += [Span(len(text) + s, len(text) + e, label) for s, e, label in inner]
                text += part
        return text + template[position:], spans

    def _fill(self, slot: re.Match[str], party: str) -> tuple[str, list[Span]]:
        drawn = {"?": self._rng.choice("123"), "+": str(self._rng.random())}
        party = drawn.get(slot["party"], slot["party"] or party)
        if slot["pattern"]:
            alphabets = {"#": string.digits, "?": string.ascii_uppercase}
            text = "".join(self._rng.choice(alphabets.get(c, c)) for c in slot["pattern"])
            spans: list[Span] = []
        else:
            text, spans = self._expand_rule(slot["rule"], party)
        if slot["filter"]:
            changed = FILTERS[slot["filter"]](text)
            # A filter that would move the marks inside the text, as "ß" to "SS" does, is skipped.
            text = changed if len(changed) == len(text) or not spans else text
        return text, [Span(0, len(text), slot["label"])] if slot["label"] else spans
