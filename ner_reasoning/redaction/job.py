"""`redact`: files in, redacted files out."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union

from tqdm import tqdm

from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.saving import check_output
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.names.name_list import read_names
from ner_reasoning.redaction.finders import Finder, Found, finder_of
from ner_reasoning.redaction.key import open_key
from ner_reasoning.redaction.outputs import form_of, numbered_files, open_output
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.redaction.sources import Source, read_sources, withheld_warnings
from ner_reasoning.text.errors import DataError, PathOrStr, Paths


@dataclass
class Summary:
    """What a run did. It holds nothing of the documents, so it is safe to show."""

    expectation: str  # a sentence on how much will have been missed
    documents: int = 0
    hidden: Counter[str] = field(default_factory=Counter)  # mentions, by label
    # For each thing that was removed, kept unread or doubted, how many of it each document has.
    notes: dict[str, dict[int, int]] = field(default_factory=dict)
    refused: dict[int, str] = field(default_factory=dict)  # each document's cause


def redact(
    model: Union[PathOrStr, Tagger],
    inputs: Paths,
    output: PathOrStr,
    *,
    key: Optional[PathOrStr] = None,
    style: str = "placeholder",
    labels: Optional[Collection[str]] = None,
    leave: Union[PathOrStr, Iterable[str], None] = None,
    patterns: bool = True,
    pictures: bool = True,
    force: bool = False,
    device: Device = "cpu",
    encoding: Optional[str] = None,
    fields: Optional[Mapping[str, str]] = None,
    column: Optional[str] = None,
    **load_arguments: Any,
) -> Summary:
    """Hide the entities that a model finds, or that a labelled file marks.

    docs/redacting.md describes the options. The rest go to `load`, as `threshold` does.
    """
    output = str(output)
    with withheld_warnings():
        texts = Texts(inputs, encoding, fields, column)
    labels = None if labels is None else listed(labels)
    leave_files: list[PathOrStr] = []
    if isinstance(leave, (str, PathLike)):
        leave_files, leave = [leave], [name.text for name in read_names(leave)]
    redactor = Redactor(style, labels, leave or (), patterns)
    finder = finder_of(model, load_arguments, device)
    finder.check_labels(labels or [])

    summary = Summary(finder.expectation)
    _check_outputs(output, key, [*texts.files, *finder.files, *leave_files], force)
    with (
        withheld_warnings(),
        open_output(output, pictures) as writer,
        open_key(key) as add_to_key,
    ):
        sources = read_sources(texts, finder.settings)
        for source, document in tqdm(_found(sources, finder), unit="doc", disable=None):
            if source.number > 1 and form_of(output) == "file":
                raise DataError("OUT is one file, for several documents; give a folder, or .jsonl")
            try:
                if isinstance(document, str):
                    raise DataError(document)
                written = writer.write(source, redactor(document))
            except DataError as error:
                summary.refused[source.number] = str(error)
                writer.refuse(source.number, str(error))
                add_to_key(source, None)
                continue
            add_to_key(source, written)
            summary.documents += 1
            summary.hidden.update(found.label for found in written.redacted.replacements)
            for note, count in (written.counts + Counter(finder.doubts(document))).items():
                summary.notes.setdefault(note, {})[source.number] = count
    return summary


def _found(sources: Iterable[Source], finder: Finder) -> Iterator[tuple[Source, Found]]:
    for batch in batches(sources, lambda source: source.text):
        found = iter(finder.find([s.document for s in batch if s.document is not None]))
        for source in batch:
            yield source, source.error or next(found)


def _check_outputs(
    output: str, key: Optional[PathOrStr], inputs: list[PathOrStr], force: bool
) -> None:
    place = Path(output).resolve()
    if key is not None and (str(key) == "-" or Path(key).resolve().is_relative_to(place)):
        raise DataError("the key undoes the redaction, so it must be a file that is not in OUT")
    if form_of(output) == "folder":
        numbered_files(place)
    if output != "-":
        check_output(output, inputs, force)
    if key is not None:
        check_output(key, inputs, force)
