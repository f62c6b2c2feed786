"""Writes a redacted copy of any kind of file, and reads it back before it is kept."""

import hashlib
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from sys import maxsize
from typing import IO, NamedTuple, Union

from ner_reasoning.files.opening import parts_of
from ner_reasoning.files.source_file import Box, FileOptions, LeftOut, Refusal, SourceFile
from ner_reasoning.text.replacements import Replacement, replaced

# Chinese has no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


class CopyRequest(NamedTuple):
    checksum: str  # It is that of the text that the replacements are for.
    replacements: list[Replacement]
    stem: Path  # This is the copy's path, less its suffix.
    as_text: bool
    boxes: Sequence[Box] = ()


class Copy(NamedTuple):
    path: Path
    replacements: list[Replacement]  # A text may need more than were asked for.
    places: list[str]  # There is one for each replacement.
    left_out: Counter[LeftOut]


def write_copies(
    path: Path, options: FileOptions, requests: Mapping[int, CopyRequest]
) -> Iterator[Union[Copy, Refusal]]:
    """Copies the documents of a file that have these numbers. This runs inside the sandbox."""
    for number, open_part in enumerate(parts_of(path, options)):
        if number in requests:
            try:
                yield _copy(open_part(), requests[number])
            except MemoryError:
                raise
            except Exception as error:  # Each library has errors of its own.
                yield Refusal.of(error)


def _copy(source: SourceFile, request: CopyRequest) -> Copy:
    if checksum_of(source.text) != request.checksum:
        raise Refusal("the file changed while it was being redacted")
    if request.boxes and request.as_text:
        raise Refusal("its plan has boxes that were drawn on its pages, which a text cannot have")
    replacements, source.boxes = request.replacements, request.boxes
    if request.as_text:
        replacements = source.with_repeats(replacements)
    places = [source.locate(replacement[:2]) for replacement in replacements]
    with tempfile.TemporaryFile() as unchecked:
        if request.as_text:
            unchecked.write(replaced(source.text, replacements).encode(errors="surrogatepass"))
        else:
            write_checked(source, replacements, unchecked)
        unchecked.seek(0)
        path = request.stem.with_suffix(".txt" if request.as_text else source.suffix)
        with open(path, "wb") as file:
            shutil.copyfileobj(unchecked, file)
    return Copy(path, replacements, places, +source.left_out)


def checksum_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def write_checked(source: SourceFile, replacements: Sequence[Replacement], copy: IO[bytes]) -> None:
    """Writes to `copy`, which is empty and can be read. After a refusal it must be thrown away."""
    source.write(replacements, copy)
    copy.seek(0)
    # Placeholders may be longer than the names, and take the copy past the limit.
    source.options = replace(source.options, max_characters=maxsize)
    written, expected = source.read_back(copy), replaced(source.text, replacements)
    if source.is_exact:
        if "".join(written.split()) != "".join(expected.split()):
            raise Refusal("its copy does not read as the redacted text, so it was not kept")
    else:
        surplus = Counter(_WORD.findall(written)) - Counter(_WORD.findall(expected))
        if any(word in surplus for each in replacements for word in _WORD.findall(each.text)):
            raise Refusal("a hidden word is still in its copy, so it was not kept")
