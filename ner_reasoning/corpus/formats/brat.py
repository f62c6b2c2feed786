"""Reads and writes brat's standoff format: NAME.txt beside NAME.ann."""

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from typing import Optional

from more_itertools import map_reduce

from ner_reasoning.corpus.formats.offsets import checked_span
from ner_reasoning.corpus.formats.prelabels import PRELABELS, apply_note, note_of
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.files.encodings import is_decoded, not_text, read_lines, read_unchecked_text
from ner_reasoning.files.saving import write_file
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError, place

_TEXT_BOUND = re.compile(r"T\S*\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t(.*)")
_LINE = re.compile(r"\S([^\r\n]*\S)?")
_EVENT = re.compile(r"E\S*\t\S+:(T\S+)")
# These start relations, events, attributes, modifications, normalisations, equivalences and notes.
_OTHER_KINDS = tuple("REAMN*#")


def read_brat(annotations: Path, reading: Reading) -> Iterator[Document]:
    encoding = reading.options.encoding
    # brat counts a CRLF as two characters, so line endings must stay as they are.
    text = read_unchecked_text(annotations.with_suffix(".txt"), encoding)
    for number, line in enumerate(text.split("\n"), start=1):
        if not is_decoded(line):
            raise not_text(place(annotations.with_suffix(".txt"), number))
    every = [
        (place(annotations, n), line.rstrip("\n")) for n, line in read_lines(annotations, encoding)
    ]
    triggers = {found[1] for _, line in every if (found := _EVENT.match(line))}
    lines = [
        (where, line)
        for where, line in every
        if line.strip() and not line.startswith(_OTHER_KINDS) and line.split()[0] not in triggers
    ]
    # A copy through Windows or git changes the text's line endings but not the offsets, and brat
    # counts a BOM as a character.
    has_bom = annotations.with_suffix(".txt").read_bytes().startswith(codecs.BOM_UTF8)
    versions = list(
        product(["", "\ufeff"] if has_bom else [""], [text, text.replace("\r\n", "\n")])
    )
    bom, text = next((pair for pair in versions if _all_fit(lines, "".join(pair))), versions[0])
    conf = annotations.with_name("annotation.conf")
    changed = conf.stat().st_mtime_ns if conf.is_file() else None
    configured, notes = _configuration(conf.resolve(), encoding, changed)
    spans, counted = [], bom + text
    for where, line in lines:
        with reading.record(where):
            start, end, label = _span(line, counted)
            if len(meant := configured.get(label, [label])) > 1 and label not in meant:
                raise DataError(f"brat has stored one of {meant} as {label}; put the right one")
            label = label if label in meant else meant[0]
            spans.append(Span(max(0, start - len(bom)), end - len(bom), label))
    document = Document(text, id=annotations.stem, place=str(annotations))
    document.add_entities(spans)
    apply_note(document, None if reading.options.reviewed else notes.get(annotations.stem))
    yield document


@lru_cache(maxsize=1)
def _configuration(
    path: Path, encoding: Optional[str], changed: Optional[int]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Reads the project's labels, by the form in which brat stores them, and the files' notes."""
    text = "" if changed is None else read_unchecked_text(path, encoding)
    section = text.partition("[entities]")[2].partition("\n[")[0]
    labels = map_reduce(re.findall(r"^\s*([^\s#!<]\S*)", section, re.M), _stored)
    return labels, dict(re.findall(rf"^# {PRELABELS} (\d+) = (.*)", text, re.M))


def _stored(label: str) -> str:
    return re.sub("[^a-zA-Z0-9_-]", "_", label)


def _all_fit(lines: list[tuple[str, str]], text: str) -> bool:
    try:
        return all(_span(line, text) for _, line in lines)
    except DataError:
        return False


def _span(line: str, text: str) -> Span:
    match = _TEXT_BOUND.fullmatch(line)
    if match is None:
        raise DataError(f"expected 'T1<tab>LABEL start end<tab>text', found {line[:60]!r}")
    label, offsets, quote = match.groups()
    fragments = sorted(tuple(map(int, pair.split())) for pair in offsets.split(";"))
    if any(text[left[1] : right[0]].strip() for left, right in pairwise(fragments)):
        raise DataError(f"{quote!r} is in pieces with other text between, which no span can hold")
    return checked_span(text, fragments[0][0], fragments[-1][1], label, quote)


def write_brat(documents: Sequence[Document], labels: Sequence[str], folder: Path) -> None:
    if folder.is_file():
        raise DataError(f"{folder}: this is a file, and brat's files need a folder")
    if spaced := [label for label in labels if len(label.split()) > 1]:
        raise DataError(f"brat's labels cannot hold spaces, so rename {spaced} with --labels")
    for alike in map_reduce(filter(str.isascii, labels), _stored).values():
        if len(alike) > 1:
            raise DataError(f"brat would store {alike} as one label, so rename them with --labels")
    # The numbered pairs of an earlier corpus would be read as part of this one.
    for earlier in folder.glob("*.ann"):
        if earlier.stem.isdecimal():
            earlier.with_suffix(".txt").unlink(missing_ok=True)
            earlier.unlink()
    notes = []
    for number, document in enumerate(documents, start=1):
        name = f"{number:0{len(str(len(documents)))}}"
        # Our reader takes a first U+FEFF for the file's BOM.
        text = re.sub("^\ufeff", " ", document.text)
        lines = []
        for index, entity in enumerate(document.entities, start=1):
            # An annotation cannot hold a line break, so such an entity is written in fragments.
            fragments = list(_LINE.finditer(text, entity.start, entity.end))
            offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
            lines.append(
                f"T{index}\t{entity.label} {offsets}\t{' '.join(f[0] for f in fragments)}\n"
            )
        write_file(folder / f"{name}.txt", [text])
        write_file(folder / f"{name}.ann", lines)
        if note := note_of(document):
            notes.append(f"# {PRELABELS} {name} = {note}\n")
    listing = "".join(f"{label}\n" for label in labels)
    sections = f"[entities]\n{listing}[relations]\n[events]\n[attributes]\n"
    write_file(folder / "annotation.conf", [sections, *notes])
