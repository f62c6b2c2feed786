"""A token a row, in a CSV file that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.writing import tagged_rows

HEADER = ["document", "sentence", "token", "tag"]
# A spreadsheet takes these for formulas, and turns 007 or 1-2 into a number or a date.
_RISKY = re.compile(r"'*[-=+@\d]")


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def csv_lines(documents: Sequence[Document], scheme: str) -> Iterator[str]:
    depth, tagged = tagged_rows(documents, scheme)
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow([*HEADER, *(f"tag{number}" for number in range(2, depth + 1))])
    for document, sentences in enumerate(tagged, start=1):
        for sentence, rows in enumerate(sentences, start=1):
            writer.writerows([document, sentence, guarded(token), *tags] for token, *tags in rows)
    yield "\ufeff"  # without it, Excel takes the file for the system's own encoding
    yield stream.getvalue()
