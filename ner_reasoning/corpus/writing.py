"""Writes documents as JSONL, as columns, or as a CSV file that a spreadsheet will not run."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ner_reasoning.corpus.alignment import align, keep_longest
from ner_reasoning.corpus.formats.prelabels import PRELABELS, note_of
from ner_reasoning.corpus.tags import spans_to_tags
from ner_reasoning.text.characters import trim
from ner_reasoning.text.document import Document, Sentence, TokenSpan

Row = tuple[str, ...]  # It holds a token and its tags.

CSV_HEADER = ["document", "sentence", "token", "tag"]
# A spreadsheet takes these for formulas, and turns 007 or 1-2 into a number or a date.
_RISKY = re.compile(r"'*(\s*[-=+@\d＝＋－＠]|[\t\r\n])")
# UTF-8 cannot hold a lone surrogate, and some line readers end a line at the other three.
_UNSAFE = re.compile("[\ud800-\udfff\x85\u2028\u2029]")


def json_line(row: dict[str, Any]) -> str:
    """Gives one line of JSON that is valid UTF-8, with Chinese as it is."""
    line = json.dumps(row, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def jsonl_lines(documents: Iterable[Document]) -> Iterator[str]:
    return map(json_line, map(training_row, documents))


def training_row(document: Document) -> dict[str, Any]:
    tokens = {} if document.sentences is None else {"sentences": document.tokens()}
    return {**document.to_json(), **tokens}


def column_lines(documents: Sequence[Document], scheme: str) -> Iterator[str]:
    """Writes the documents, which are split, as tab-separated columns, each under its note."""
    depth, tagged = _tagged_rows(documents, scheme)
    notes = list(map(note_of, documents))
    needs_markers = any(notes) or any(len(sentences) > 1 for sentences in tagged)
    for sentences, note in zip(tagged, notes, strict=True):
        if needs_markers:
            yield "-DOCSTART-" + "\tO" * depth + "\n\n"
        if note:
            yield f"# {PRELABELS} = {note}\n"
        for rows in sentences:
            yield from ("\t".join(row) + "\n" for row in rows)
            yield "\n"


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def csv_lines(documents: Sequence[Document], scheme: str) -> Iterator[str]:
    depth, tagged = _tagged_rows(documents, scheme)
    notes = list(map(note_of, documents))
    stream = io.StringIO()
    writer = csv.writer(stream)
    header = [*CSV_HEADER, *(f"tag{number}" for number in range(2, depth + 1))]
    writer.writerow([PRELABELS, *header] if any(notes) else header)
    for document, sentences in enumerate(tagged, start=1):
        note = [notes[document - 1]] if any(notes) else []
        for sentence, rows in enumerate(sentences, start=1):
            for token, *tags in rows:
                writer.writerow([*note, document, sentence, guarded(token), *tags])
    yield "\ufeff"  # Without it, Excel takes the file for the system's own encoding.
    yield stream.getvalue()


def labels_of(documents: Iterable[Document]) -> list[str]:
    return sorted({entity.label for document in documents for entity in document.entities})


def _tagged_rows(documents: Sequence[Document], scheme: str) -> tuple[int, list[list[list[Row]]]]:
    """Counts the tag columns, which overlapping entities add to, and gives each sentence's rows."""
    documents = [fit_tokens(document) for document in documents]
    layers = [list(map(_layers, align(d.entities, d.sentences or [])[0])) for d in documents]
    depth = max([1, *(len(sentence) for document in layers for sentence in document)])

    def rows(tokens: list[str], span_layers: list[list[TokenSpan]]) -> list[Row]:
        padded = [*span_layers, *[[]] * (depth - len(span_layers))]
        columns = [spans_to_tags(spans, len(tokens), scheme) for spans in padded]
        return list(zip((" ".join(token.split()) for token in tokens), *columns, strict=True))

    pairs = zip(documents, layers, strict=True)
    return depth, [
        list(map(rows, document.tokens(), span_layers)) for document, span_layers in pairs
    ]


def fit_tokens(document: Document) -> Document:
    """Cuts tokens and joins sentences where an entity needs it, as columns hold nothing else."""
    _, misfits = align(document.entities, document.sentences or [])
    if not misfits:
        return document
    borders = {offset for entity in misfits for offset in (entity.start, entity.end)}
    inside = {offset for entity in misfits for offset in range(entity.start + 1, entity.end)}
    sentences: list[Sentence] = []
    for sentence in document.sentences or []:
        if not sentences or sentence[0][0] not in inside:
            sentences.append([])
        for start, end in sentence:
            cuts = [start, *(cut for cut in range(start + 1, end) if cut in borders), end]
            pieces = (trim(document.text, *piece) for piece in pairwise(cuts))
            sentences[-1] += [(first, last) for first, last in pieces if first < last]
    return replace(document, sentences=sentences)


def _layers(spans: list[TokenSpan]) -> list[list[TokenSpan]]:
    layers = []
    while spans:
        kept, spans = keep_longest(spans)
        layers.append(kept)
    return layers
