"""The gold texts that a model from `fit` has met, as hashes in its archive."""

import json
from pathlib import Path
from typing import NamedTuple

from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.likeness import SeenTexts

SEEN = "seen.json"


class Seen(NamedTuple):
    labelled: SeenTexts  # in train or dev
    dev: SeenTexts

    @classmethod
    def read(cls, folder: Path) -> "Seen":
        """From an unpacked archive. One that `fit` did not write knows of no text."""
        saved = json.loads((folder / SEEN).read_bytes()) if (folder / SEEN).exists() else {}
        return cls(*(SeenTexts(hashes=saved.get(name, ())) for name in cls._fields))

    def write(self, folder: Path) -> None:
        hashes = {name: sorted(texts.hashes) for name, texts in self._asdict().items()}
        write_file(folder / SEEN, [json.dumps(hashes)])
