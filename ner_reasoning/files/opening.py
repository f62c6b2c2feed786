"""Opens the documents of a file on disk. This runs inside the sandbox."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Union

from ner_reasoning.files.encodings import open_bytes
from ner_reasoning.files.kinds import kind_of
from ner_reasoning.files.source_file import FileOptions, LeftOut, Refusal, SourceFile, TableColumn
from ner_reasoning.text.document import Offsets


class FileText(NamedTuple):
    """Holds what was read of one document, as plain data that can leave the sandbox."""

    text: str
    left_out: Counter[LeftOut]
    columns: list[TableColumn]
    fixed: list[Offsets]
    has_pages: bool


def read_file(path: Path, options: FileOptions) -> Iterator[Union[FileText, Refusal]]:
    """Reads each document. A bad message does not spoil the rest of its mailbox."""
    for open_part in parts_of(path, options):
        try:
            source = open_part()
        except MemoryError:
            raise
        except Exception as error:  # Each library has errors of its own.
            yield Refusal.of(error)
        else:
            fixed = sorted(source.fixed)
            yield FileText(source.text, +source.left_out, source.columns, fixed, source.has_pages)


def parts_of(path: Path, options: FileOptions) -> Iterator[Callable[[], SourceFile]]:
    """Yields a function that opens each document, so that a caller can pass over some."""
    with open_bytes(path) as file:
        kind, suffix = kind_of(file, path.name)
        for part in kind.split(file, suffix):
            yield partial(kind, part, suffix, options)
