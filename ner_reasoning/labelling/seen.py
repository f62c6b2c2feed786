"""The gold texts that a model from `fit` has met, as hashes in its archive."""

import json
import tarfile
from pathlib import Path
from typing import IO, NamedTuple, cast

from ner_reasoning.corpus.errors import PathOrStr
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.loading import archive_file

SEEN = "seen.json"


class Seen(NamedTuple):
    labelled: SeenTexts  # in train or dev
    dev: SeenTexts

    @classmethod
    def of(cls, model: PathOrStr) -> "Seen":
        """A model that `fit` did not write knows of no text."""
        saved, archive = {}, archive_file(Path(model))
        if archive.is_file():
            with tarfile.open(archive) as tar:
                if SEEN in tar.getnames():
                    saved = json.load(cast(IO[bytes], tar.extractfile(SEEN)))
        return cls(*(SeenTexts(hashes=saved.get(name, ())) for name in cls._fields))

    def write(self, folder: Path) -> None:
        hashes = {name: sorted(texts.hashes) for name, texts in self._asdict().items()}
        write_file(folder / SEEN, [json.dumps(hashes)])
