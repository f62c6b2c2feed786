"""Reads the rules that overrule a model."""

import logging
import re
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import NamedTuple, Union

from ner_reasoning.files.csv_rows import unquoted
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.text.errors import DataError, PathOrStr, place

logger = logging.getLogger(__name__)

Rules = Union[PathOrStr, Sequence[Sequence[str]]]

ANY_LABEL = "*"
_KINDS = ("always", "never", "pattern")


class Rule(NamedTuple):
    kind: str
    label: str
    text: str


def read_rules(source: Rules) -> list[Rule]:
    """Reads triples, or a file with a kind, a label and a text on each line, between tabs."""
    if isinstance(source, (str, PathLike)):
        return [_rule(where, cells) for where, cells in _file_rows(source)]
    return [_rule(f"correction {number}", cells) for number, cells in enumerate(source, start=1)]


def _file_rows(path: PathOrStr) -> Iterator[tuple[str, list[str]]]:
    """Yields each rule's place and its three cells. A fourth is a note."""
    for number, line in read_lines(path):
        written = line.strip().split("\t")
        where, cells = place(path, number), [unquoted(cell.strip()) for cell in written[:3]]
        if not line.strip() or cells[0].startswith("#"):
            continue
        if cells[0].lower() == "pattern" and len(cells) == 3:
            # A pattern may well match quotation marks or a tab, so it is taken as it is written.
            if cells[2] != written[2].strip():
                logger.warning("%s: this pattern must match its quotation marks too", where)
            if written[3:]:
                logger.warning("%s: what follows the pattern is a note; write a tab as \\t", where)
            cells[2] = written[2]
        yield where, cells


def _rule(where: str, cells: Sequence[str]) -> Rule:
    is_triple = isinstance(cells, (list, tuple)) and len(cells) == 3
    kind, label, text = (str(cell).strip() for cell in cells) if is_triple else ("", "", "")
    rule = Rule(kind.lower(), label, text)
    if rule.kind not in _KINDS or not all(rule) or (label == ANY_LABEL and rule.kind != "never"):
        raise DataError(
            f"{where}: expected one of {_KINDS}, a tab, a label, a tab and a text, not {cells}"
        )
    if rule.kind == "pattern":
        try:
            re.compile(text)
        except (re.error, OverflowError, RecursionError) as error:
            raise DataError(f"{where}: not a regular expression: {error}") from None
    return rule


def with_model_labels(rules: Sequence[Rule], labels: Sequence[str]) -> list[Rule]:
    """Spells each rule's label as the model does, and warns of a rule that can do nothing."""
    spelled = {**{label.lower(): label for label in labels}, **{label: label for label in labels}}
    rules = [
        rule._replace(label=spelled.get(rule.label) or spelled.get(rule.label.lower(), rule.label))
        for rule in rules
    ]
    given = {*labels, *(rule.label for rule in rules if rule.kind != "never")}
    for rule in rules:
        if rule.label not in given and rule.label != ANY_LABEL:
            logger.warning(
                "the rule `%s` can remove nothing, since the labels are %s, and * stands for any",
                " ".join(rule),
                sorted(given),
            )
    return rules
