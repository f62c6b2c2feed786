"""Reads files with a token a line: CoNLL and its kin, and CSV."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, pairwise
from typing import Optional

from more_itertools import split_after

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.formats.column_rows import (
    ColumnFile,
    ColumnRow,
    comment_above,
    read_table,
)
from ner_reasoning.corpus.formats.conll_variants import (
    from_brackets,
    has_brackets,
    with_tags_of_misc,
)
from ner_reasoning.corpus.formats.prelabels import PRELABELS, apply_note
from ner_reasoning.corpus.formats.records import find_tokens
from ner_reasoning.corpus.formats.roles import Roles, find_roles
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.tags import Tag
from ner_reasoning.corpus.writing import CSV_HEADER, unguarded
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.text.characters import is_chinese
from ner_reasoning.text.document import Document, TokenSpan
from ner_reasoning.text.errors import DataError, PathOrStr, located, place
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

_MANY_SENTENCES = 50
# A longer file with no break at all is split at its stops.
_MAX_LONE_SENTENCE = 100
_MIN_SHARE_OF_SPACES = 0.05
_STOPS = set(".!?。！？")
# Weibo has a few characters that were decoded into two U+FFFD.
_POSITIONED = re.compile(r"(\ufffd+|.)\d+")


@dataclass
class _TaggedSentence:
    document: int
    document_id: Optional[str]
    text: Optional[str]
    note: Optional[str]  # It says who labelled the document.
    lines: list[int] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    tags: list[list[Tag]] = field(default_factory=list)  # A token has one for each tag column.
    spans: list[TokenSpan] = field(default_factory=list)


def read_columns(path: PathOrStr, reading: Reading) -> Iterator[Document]:
    """With no markers, a file of a folder is one document, and a lone file has one a sentence."""
    options, is_one_document = reading.options, reading.is_collection
    lines = with_tags_of_misc([line for _, line in read_lines(path, options.encoding)])
    if has_brackets(lines, options):
        lines = list(from_brackets(path, lines, options))
        options = replace(options, token_column=0, tag_column=1)
    table = read_table(path, lines)
    if not table.rows:
        return
    is_ours = [name for name in table.header if name != PRELABELS][:4] == CSV_HEADER
    if is_ours and options.tag_column is None:
        tags = [i for i, name in enumerate(table.header) if re.fullmatch(r"tag\d*", name)]
        options = replace(options, tag_column=tags, position_digits=False)
    with located(str(path)):
        roles = find_roles(table, options)
    sentences, grouped = [], list(_group_rows(table, roles))
    if len(grouped) == 1 and len(grouped[0][2]) > _MAX_LONE_SENTENCE:
        runs = split_after(grouped[0][2], lambda row: _is_stop(row, roles))
        grouped, is_one_document = [(*grouped[0][:2], rows) for rows in runs], True
    for document, document_id, rows in grouped:
        text, note = (comment_above(lines, rows[0].line, key) for key in ("text", PRELABELS))
        if table.header[:1] == [PRELABELS]:
            note = rows[0].cells[0]
        sentence = _TaggedSentence(document, document_id, text, note)
        # A sentence is the record: skipping one row would join its neighbours.
        with reading.record(None):
            for row in rows:
                _add_row(sentence, row, table.width, roles, path)
            sentences.append(sentence)
        if is_ours:
            sentence.tokens = list(map(unguarded, sentence.tokens))
    _drop_position_digits(sentences, options.position_digits, path)
    for column in range(len(roles.tags)):
        rows_of_tags = [[tags[column] for tags in s.tags] for s in sentences]
        found = reading.spans_of(rows_of_tags, lambda s, t: place(path, sentences[s].lines[t]))
        for sentence, spans in zip(sentences, found, strict=True):
            sentence.spans += spans

    chinese = is_chinese("".join(token for sentence in sentences for token in sentence.tokens))
    if not chinese and _marks_its_spaces(sentences):
        for sentence in sentences:
            sentence.text = sentence.text or "".join(sentence.tokens)
    is_marked = roles.document is not None or any(row.is_marker for row in table.rows)
    if is_marked or is_one_document:
        groups = [list(group) for _, group in groupby(sentences, lambda s: s.document)]
    else:
        groups = [[sentence] for sentence in sentences]
    if len(groups) == 1 and not is_one_document and len(sentences) > _MANY_SENTENCES:
        logger.warning(
            "%s: its markers make all %d sentences one document. If they are separate texts, as in"
            " Label Studio's export, delete the -DOCSTART- line",
            *(path, len(sentences)),
        )
    for group in groups:
        where = place(path, group[0].lines[0])
        joined = replace(_document(group, chinese), place=where)
        with located(where):
            apply_note(joined, None if options.reviewed else group[0].note)
        yield joined


def _group_rows(
    table: ColumnFile, roles: Roles
) -> Iterator[tuple[int, Optional[str], list[ColumnRow]]]:
    """Yields each sentence's rows, with its document's number and id."""
    rows: list[ColumnRow] = []
    document, document_id, sentence_id = 0, None, None

    def id_of(row: ColumnRow, column: Optional[int], above: Optional[str]) -> Optional[str]:
        # Spreadsheets often give an id on its first row only.
        return above if column is None or column >= len(row.cells) else row.cells[column] or above

    for row in [*table.rows, ColumnRow(0, [], True)]:
        ids = id_of(row, roles.document, document_id), id_of(row, roles.sentence, sentence_id)
        new_document = row.is_marker or ids[0] != document_id
        is_break = ids[1] != sentence_id if roles.sentence is not None else not row.cells
        if rows and (new_document or is_break):
            yield document, document_id, rows
            rows = []
        document += new_document
        document_id, sentence_id = ids
        if row.is_marker and roles.document is None:
            document_id = row.document_id
        # CoNLL-U repeats a contraction as "1-2" and adds empty nodes as "1.1".
        is_extra = roles.counter is not None and re.fullmatch(
            r"\d+[-.]\d+", id_of(row, roles.counter, None) or ""
        )
        if row.cells and not is_extra:
            rows.append(row)


def _is_stop(row: ColumnRow, roles: Roles) -> bool:
    cells = dict(enumerate(row.cells))
    return cells.get(roles.token) in _STOPS and all(
        cells.get(column) == "O" for column in roles.tags
    )


def _add_row(
    sentence: _TaggedSentence, row: ColumnRow, width: int, roles: Roles, path: PathOrStr
) -> None:
    if len(row.cells) != width:
        raise DataError(
            f"{place(path, row.line)}: expected {counted(width, 'column')},"
            f" found {len(row.cells)}: {' '.join(row.cells)[:60]!r}"
        )
    tags = []
    for column, parse in roles.tags.items():
        tag = parse(row.cells[column])
        if tag is None:
            raise DataError(
                f"{place(path, row.line)}: {row.cells[column][:60]!r} is not an entity tag such as"
                " O or B-PER"
            )
        tags.append(tag)
    sentence.lines.append(row.line)
    sentence.tokens.append(row.cells[roles.token] or " ")
    sentence.tags.append(tags)


def _drop_position_digits(
    sentences: Sequence[_TaggedSentence], expected: Optional[bool], path: PathOrStr
) -> None:
    """Drops the position in its word that follows each character in Weibo, if all have one."""
    if expected is False:
        return
    characters = []
    for sentence in sentences:
        for line, token in zip(sentence.lines, sentence.tokens, strict=True):
            match = _POSITIONED.fullmatch(token)
            if match is None and expected:
                raise DataError(f"{place(path, line)}: {token!r} does not end in its position")
            if match is None:
                return
            characters.append(match[1])
    if expected or is_chinese("".join(characters)):
        remaining = iter(characters)
        for sentence in sentences:
            sentence.tokens = list(islice(remaining, len(sentence.tokens)))


def _marks_its_spaces(sentences: Sequence[_TaggedSentence]) -> bool:
    """Says whether spaces have rows, so that two words of an alphabet seldom follow each other."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    spaces = tokens.count(" ")
    if spaces < _MIN_SHARE_OF_SPACES * len(tokens):
        return False
    are_words = [len(token) > 1 and token.lower() != token.upper() for token in tokens]
    return 2 * sum(map(all, pairwise(are_words))) < spaces


def _document(sentences: Sequence[_TaggedSentence], chinese: bool) -> Document:
    tokens = [sentence.tokens for sentence in sentences]
    spans = flatten_spans((sentence.spans for sentence in sentences), map(len, tokens))
    if not any(sentence.text for sentence in sentences):
        return Document.from_tokens(tokens, spans, chinese, sentences[0].document_id)
    text = "\n".join(_text(sentence, chinese) for sentence in sentences)
    return Document.from_offsets(text, find_tokens(text, tokens), spans, sentences[0].document_id)


def _text(sentence: _TaggedSentence, chinese: bool) -> str:
    """Gives the text that the file has for the sentence, if its tokens spell it out."""
    try:
        find_tokens(sentence.text or "", [sentence.tokens])
    except DataError:
        return Document.from_tokens([sentence.tokens], chinese=chinese).text
    return sentence.text or ""
