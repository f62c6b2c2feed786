"""Reads PubTator, which has a title, an abstract, and a line for each mention."""

import re
from collections.abc import Iterator
from pathlib import Path

from more_itertools import map_reduce

from ner_reasoning.corpus.formats.offsets import checked_span
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, place

PASSAGE = re.compile(r"([\w.-]+)\|[ta]\|(.*)")


def read_pubtator(path: Path, reading: Reading) -> Iterator[Document]:
    lines = [
        (place(path, n), line.rstrip("\n"))
        for n, line in read_lines(path, reading.options.encoding)
        if line.strip()
    ]
    for id, article in map_reduce(lines, lambda pair: re.split(r"[|\t]", pair[1])[0]).items():
        # The offsets run through both, with one character between.
        text = "\n".join(match[2] for _, line in article if (match := PASSAGE.fullmatch(line)))
        spans = []
        for where, line in article:
            cells = line.split("\t")
            is_relation = len(cells) > 3 and not cells[1].isdecimal()
            with reading.record(where):
                if PASSAGE.fullmatch(line) or is_relation:
                    continue
                if len(cells) < 5:
                    raise DataError(
                        f"expected an id, a start, an end, a text and a type: {line!r:.60}"
                    )
                spans.append(checked_span(text, cells[1], cells[2], cells[4], cells[3]))
        document = Document(text, id=id, place=article[0][0])
        document.add_entities(spans)
        yield document
