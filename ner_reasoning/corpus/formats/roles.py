"""Finds which columns hold the tokens, the tags, and the sentence and document ids."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Optional

from ner_reasoning.corpus.formats.column_rows import ColumnFile
from ner_reasoning.corpus.read_options import Column, ReadOptions
from ner_reasoning.corpus.tags import OUTSIDE, Tag, are_bare, parse_bare_tag, parse_tag
from ner_reasoning.text.errors import DataError

# CoNLL's chunk column is written like entity tags, with these labels.
_CHUNK_LABELS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_TOKEN_HEADER = r"(words?|tokens?|form|char(acter)?s?|字|词)([ _-]?(text|str|string))?$"
_ID = "s?([^a-z]|$|id|index|no|num|name)"
_INDEX = re.compile(r"[A-Za-z_:# ]{0,12}\d{1,9}([-._]\d+)*")

TagParser = Callable[[str], Optional[Tag]]


class Roles(NamedTuple):
    token: int
    tags: dict[int, TagParser]
    sentence: Optional[int]
    document: Optional[int]
    counter: Optional[int]  # It numbers the tokens, as in CoNLL-U.


def find_roles(table: ColumnFile, options: ReadOptions) -> Roles:
    full_rows = (row.cells for row in table.rows if len(row.cells) == table.width)
    columns = list(zip(*full_rows, strict=True))
    if len(columns) < 2:
        raise DataError("expected a token and a tag on each line, but found one column")

    def named(pattern: str) -> Optional[int]:
        names = table.header[: table.width]
        return next((i for i, name in enumerate(names) if re.match(pattern, name, re.I)), None)

    token, text = named(_TOKEN_HEADER), named("text$")
    token = text if token is None else token
    if options.token_column is not None:
        token = _resolve(options.token_column, table)
    if options.tag_column is None:
        tags = [_find_tag_column(columns, token)]
    elif isinstance(options.tag_column, (int, str)):
        tags = [_resolve(options.tag_column, table)]
    else:
        tags = [_resolve(column, table) for column in options.tag_column]
    sentence = named(f"sent(ence)?{_ID}|句")
    if sentence is None and text not in (token, *tags):  # That column repeats the token's sentence.
        sentence = text
    document = (
        named(f"doc(ument)?{_ID}|文档")
        if options.group_by is None
        else _resolve(options.group_by, table)
    )
    rest = [i for i in range(table.width) if i not in (*tags, sentence, document)]
    numeric = [i for i in rest[:-1] if i != token and all(map(_INDEX.fullmatch, columns[i]))]
    if token is None:
        token = next((i for i in rest if i not in numeric), None)
    if token is None:
        raise DataError("no column is left for the tokens; set `token_column` and `tag_column`")
    counter = next((i for i in numeric if i < token), None)
    if counter is not None and sentence is None and _numbers_sentences(columns[counter], table):
        sentence, counter = counter, None
    return Roles(token, {i: _parser_for(columns[i]) for i in tags}, sentence, document, counter)


def _resolve(column: Column, table: ColumnFile) -> int:
    if isinstance(column, str) and column in table.header[: table.width]:
        return table.header.index(column)
    if isinstance(column, str) and column.isdecimal():
        column = int(column)
    if isinstance(column, int) and -table.width <= column < table.width:
        return column % table.width
    known = table.header or f"0 to {table.width - 1}"
    raise DataError(f"there is no column {column!r}; the columns are {known}")


def _find_tag_column(columns: Sequence[Sequence[str]], token: Optional[int]) -> int:
    labels: dict[int, set[str]] = {}
    for index, values in enumerate(columns):
        counts = Counter(values)
        tags = {value: tag for value in counts if (tag := parse_tag(value))}
        is_bare = index > 0 and _parser_for(values) is parse_bare_tag
        if index != token and (is_bare or 2 * sum(counts[v] for v in tags) >= len(values)):
            parsed = map(parse_bare_tag, counts) if is_bare else tags.values()
            labels[index] = {tag.label for tag in parsed if tag and tag != OUTSIDE}
    if 0 in labels and len(labels) > 1 and token is None:
        del labels[0]  # A very short file may have tokens such as "O" or "e-mail".
    entity_columns = [i for i, found in labels.items() if found - _CHUNK_LABELS]
    if len(entity_columns) > 1:
        raise DataError(
            f"columns {entity_columns} (counted from 0) all hold entity tags; set `tag_column` to"
            " one of them, or to a list"
        )
    unlabelled = [i for i, found in labels.items() if not found]
    return max(entity_columns or unlabelled or labels or [len(columns) - 1])


def _parser_for(values: Sequence[str]) -> TagParser:
    """Takes bare tags (`PER`, or `B`) only in a column with `O` and no full tag."""
    return parse_bare_tag if "O" in values and are_bare(values) else parse_tag


def _numbers_sentences(values: Sequence[str], table: ColumnFile) -> bool:
    """Says whether a number repeats from row to row, in a file with no blank line between rows."""
    has_blanks = any(not above.cells and below.cells for above, below in pairwise(table.rows))
    return not has_blanks and any(above == below for above, below in pairwise(values))
