"""Rewrites CoNLL-2012 and CoNLL-U, which mark entities in their own ways, with plain tags."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.text.errors import DataError, PathOrStr, place

_BRACKET = re.compile(r"(?:\((?P<label>[^\s()*]+))?\*?(?P<closes>\))?")
_IN_MISC = re.compile(r"(?:^|\|)(?:ner?|name|entity)=(O|[BIMELSU]-[^|\s]+)", re.I)
_CONLLU_COLUMNS = 10
_ONTONOTES_COLUMNS = 3, 10  # These hold the token and the entities.


def has_brackets(lines: Sequence[str], options: ReadOptions) -> bool:
    """Says whether (PERSON* opens an entity and *) closes it, as in CoNLL-2012."""
    column = _one(options.tag_column)
    rows = [line.split() for line in lines[:200] if line.strip() and not line.startswith("#")]
    if not isinstance(column, int):
        return any(line.startswith("#begin document") for line in lines[:10])
    cells = [row[column] for row in rows if -len(row) <= column < len(row)]
    return bool(cells) and all(map(_BRACKET.fullmatch, cells))


def from_brackets(path: PathOrStr, lines: Sequence[str], options: ReadOptions) -> Iterator[str]:
    """Yields a line for each line, with only the token and its tag."""
    given = options.token_column, _one(options.tag_column)
    columns = [
        a if isinstance(a, int) else b for a, b in zip(given, _ONTONOTES_COLUMNS, strict=True)
    ]
    label = None
    for number, line in enumerate(lines, start=1):
        cells = line.split()
        if not cells or line.startswith(("#begin document", "#end document")):
            yield f"# newdoc id = {' '.join(cells[2:])}\n" if cells[:1] == ["#begin"] else "\n"
            label = None
            continue
        is_wide = all(-len(cells) <= column < len(cells) for column in columns)
        if not (match := is_wide and _BRACKET.fullmatch(cells[columns[1]])):
            raise DataError(
                f"{place(path, number)}: expected an entity's bracket in column {columns[1]}; set"
                " `token_column` and `tag_column`"
            )
        tag = f"B-{match['label']}" if match["label"] else f"I-{label}" if label else "O"
        label = None if match["closes"] else match["label"] or label
        yield f"{cells[columns[0]]}\t{tag}\n"


def with_tags_of_misc(lines: list[str]) -> list[str]:
    """Takes tags from CoNLL-U's last column, where they stand as NE=B-PER."""
    rows = [line.rstrip("\n").split("\t") for line in lines]
    found = [len(row) == _CONLLU_COLUMNS and _IN_MISC.search(row[-1]) for row in rows]
    if not any(found):
        return lines
    return [
        "\t".join([*row[:-1], tag[1] if tag else "O"]) if len(row) == _CONLLU_COLUMNS else line
        for line, row, tag in zip(lines, rows, found, strict=True)
    ]


def _one(column: Any) -> Any:
    return column[0] if isinstance(column, list) and len(column) == 1 else column
