"""Reads the TSV 3 of WebAnno and INCEpTION. A file is one document, and counts UTF-16 units."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ner_reasoning.corpus.formats.offsets import Annotation, Counting, placed
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, located, place

START = re.compile("#FORMAT=WebAnno TSV 3")
_TOKEN = re.compile(r"\d+-(?P<number>\d+)(?P<part>\.\d+)?\t(?P<start>\d{1,9})-(?P<end>\d{1,9})\t")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(\[\d+\])?")
_FIRST_FEATURE = 3
_MAX_GAP = 10_000


def read_webanno(path: Path, reading: Reading) -> Iterator[Document]:
    lines = [(n, line.rstrip("\n")) for n, line in read_lines(path, reading.options.encoding)]
    with located(str(path)):
        column = _label_column([line for _, line in lines], reading.options.tag_column)
    texts: list[str] = []
    annotations: dict[Any, Annotation] = {}
    position = 0
    for number, line in lines:
        if not line.strip() or line.startswith("#"):
            continue
        token, cells = _TOKEN.match(line), line.split("\t")
        if not token or len(cells) <= column or int(token["start"]) - position > _MAX_GAP:
            raise DataError(f"{place(path, number)}: expected a token's row, found {line!r:.60}")
        start, end = int(token["start"]), int(token["end"])
        if not token["part"]:  # A part of a token repeats its text.
            gap = "\n" if token["number"] == "1" else " "
            texts += [gap * (start - position), _unescaped(cells[2])]
            position = end
        for label, shared in _VALUE.findall(cells[column]):
            if label not in ("_", "*"):  # These mean no span, and a span with no label.
                key = shared or (number, label)
                annotations[key] = annotations.get(
                    key, Annotation(start, end, _unescaped(label))
                )._replace(end=end)
    document = Document("".join(texts), id=path.stem, place=str(path))
    with located(str(path)):
        document.add_entities(placed(document, list(annotations.values()), Counting("utf-16")))
    yield document


def _label_column(lines: list[str], chosen: Any) -> int:
    layers = [line.strip().split("|") for line in lines if line.startswith("#T_SP=")]
    names = [
        f"{layer.rpartition('.')[2]}.{feature}"
        for layer, *features in layers
        for feature in features or [""]
    ]
    if isinstance(chosen, list) and len(chosen) == 1:
        (chosen,) = chosen
    if isinstance(chosen, int) and chosen >= _FIRST_FEATURE:
        return chosen
    likely = [name for name in names if re.fullmatch(r".*entity\.value", name, re.I)] or names
    if chosen in names or (chosen is None and len(likely) == 1):
        return _FIRST_FEATURE + names.index(chosen or likely[0])
    raise DataError(f"set `tag_column` to the feature that holds the labels, among {names}")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda m: {"t": "\t", "n": "\n", "r": "\r"}.get(m[1], m[1]), text)
