"""Reads the records of JSONL files and JSON arrays."""

import re
from collections.abc import Iterator
from typing import Any, Optional

from ner_reasoning.corpus.formats.records import DECODER, parse_json
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.files.encodings import read_lines, read_unchecked_text
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.text.errors import PathOrStr, place

_FILLER = re.compile(r"\s*")
_PAIR = re.compile(r'\[\s*"(?:[^"\\]|\\.)*"\s*,\s*\{')  # This is spaCy's record, and no array.


def is_spread(path: PathOrStr, encoding: Optional[str]) -> bool:
    """Says whether a file's records are in an array or pretty-printed, rather than one a line."""
    first, _, rest = read_unchecked_text(path, encoding, 4096).lstrip().partition("\n")
    # One line of JSONL that is a list is a bad line, and must not spoil the rest.
    is_bad_line = first.rstrip().endswith("]") and rest.startswith("{")
    return first.strip() == "{" or (first.startswith("[") and not is_bad_line)


def json_records(path: PathOrStr, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Yields each record with its place, from lines, an array or pretty-printed objects."""
    if is_spread(path, reading.options.encoding):
        for number, value in spread_values(path, reading.options.encoding):
            yield place(path, number), value
        return
    for number, line in read_lines(path, reading.options.encoding):
        with reading.record(place(path, number)):
            if line.strip():
                yield place(path, number), parse_json(line)


def spread_values(path: PathOrStr, encoding: Optional[str]) -> Iterator[tuple[int, Any]]:
    """Decodes one record at a time, which is how each one's line is known."""
    text = "".join(line for _, line in read_lines(path, encoding))

    def skip(position: int) -> int:
        return _FILLER.match(text, position).end()  # type: ignore[union-attr]

    position, counted, line = skip(0), 0, 1
    in_array = text.startswith("[", position) and not _PAIR.match(text, position)
    position = skip(position + in_array)
    while position < len(text) or in_array:
        if in_array and text.startswith("]", position):
            in_array, position = False, skip(position + 1)
            continue
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            where, cause = place(path, getattr(error, "lineno", line)), getattr(error, "msg", error)
            raise Refusal(f"not valid JSON: {cause}", where=where) from None
        yield line, value
        position = skip(position)
        position = skip(position + text.startswith(",", position))
