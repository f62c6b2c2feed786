"""Loads allowed.ini, which lists all the markup that a copy may hold."""

from configparser import ConfigParser
from pathlib import Path

_LISTS = ConfigParser(delimiters="=", interpolation=None)
_LISTS.optionxform = str  # type: ignore[assignment, method-assign]
_LISTS.read(Path(__file__).with_suffix(".ini"), encoding="utf-8")


def _rules() -> dict[str, dict[str, str]]:
    rules: dict[str, dict[str, str]] = {}
    for section in _LISTS.sections():
        if section.startswith("rule "):
            for attributes, elements in _LISTS[section].items():
                for element in elements.split():
                    known = rules.setdefault(element, {})
                    known.update(dict.fromkeys(attributes.split(), section.removeprefix("rule ")))
    return rules


RULES = _rules()  # For each element that is kept, this has the rule of each attribute that is kept.
PREFIXES = {uri: prefix for prefix, uris in _LISTS["namespaces"].items() for uri in uris.split()}
PARTS = {kind: entry.split() for kind, entry in _LISTS["parts"].items()}
FORMAT_WORDS = frozenset(_LISTS["words"]["format"].split())
STYLE_WORDS = frozenset(_LISTS["words"]["styles"].split())
FONTS = frozenset(font.strip().lower() for font in _LISTS["words"]["fonts"].split(","))
