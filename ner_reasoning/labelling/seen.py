"""Keeps, in a run's folder, the checksums of the gold texts that its model has met."""

import json
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple, Optional, cast

from ner_reasoning.evaluation.copies import digest, sketch
from ner_reasoning.files.saving import write_file
from ner_reasoning.model_paths import archive_file
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr

SEEN = "seen.json"


class Checksums(frozenset[int]):
    def has(self, document: Document) -> bool:
        # An archive of format 2 holds its texts' sketches, where a later run has their digests.
        return digest(document.text) in self or sketch(document.text) <= self

    def adding(self, documents: Iterable[Document]) -> "Checksums":
        return Checksums(self | {digest(document.text) for document in documents})


class Seen(NamedTuple):
    labelled: Checksums = Checksums()  # They are in train or dev.
    dev: Checksums = Checksums()

    @classmethod
    def of(cls, model: PathOrStr) -> Optional["Seen"]:
        """Gives None for a model that is not from `fit`, or that has left its run's folder."""
        archive = archive_file(model)
        if not archive.is_file():
            return None
        beside = archive.with_name(SEEN)
        if beside.exists():
            saved = json.loads(beside.read_bytes())
        else:
            with tarfile.open(archive) as tar:
                if SEEN not in tar.getnames():
                    return None
                saved = json.load(cast(IO[bytes], tar.extractfile(SEEN)))
        return cls(*(Checksums(saved[name]) for name in cls._fields))

    def was_trained_on(self, document: Document) -> bool:
        return self.labelled.has(document) and not self.dev.has(document)

    def write(self, folder: Path) -> None:
        lists = {name: sorted(checksums) for name, checksums in self._asdict().items()}
        write_file(folder / SEEN, [json.dumps(lists)])
