"""What the user asks of `fit`. docs/fit.md describes each option."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.read_options import OPTIONS, ReadOptions
from ner_reasoning.corpus.reading import files_read, listed
from ner_reasoning.files.saving import checksum
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.errors import DataError, Paths

PRESETS = ("balanced", "fast", "accurate")

_CORPORA = ("train", "dev", "test", "partial", "unlabelled")
_LISTS = ("names", "lexicon", "vectors")
# These say how a model is built, which `--from` leaves as it is.
_OF_THE_BUILD = (
    "base",
    "preset",
    "encoder",
    *_LISTS,
    "language",
    "split_on_newline",
    "abbreviations",
    "unlabelled",
)


@dataclass(frozen=True)
class Options:
    train: tuple[str, ...]
    dev: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    partial: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] = ()
    from_model: Optional[str] = None
    base: Optional[str] = None
    teacher: Optional[str] = None
    preset: Optional[str] = None
    encoder: Optional[str] = None
    names: Optional[str] = None
    lexicon: Optional[str] = None
    vectors: Optional[str] = None
    seed: int = 13
    epochs: Optional[int] = None
    language: Optional[str] = None
    split_on_newline: bool = False
    abbreviations: tuple[str, ...] = ()
    keep_tokens: bool = False
    reading: ReadOptions = ReadOptions()

    def __post_init__(self) -> None:
        if not self.train:
            raise DataError("there is no file to train on")
        if self.preset not in (None, *PRESETS):
            raise DataError(f"the preset must be one of {list(PRESETS)}, not {self.preset!r}")
        if self.epochs is not None and self.epochs < 1:
            raise DataError(f"`epochs` must be 1 or more, not {self.epochs}")
        if self.encoder == "none" and self.preset == "accurate":
            raise DataError("the preset `accurate` fine-tunes an encoder, so it needs one")
        if self.encoder == "none" and self.unlabelled and not self.teacher:
            raise DataError("--unlabelled needs an encoder for the teacher, or a --teacher")
        if self.teacher and not self.unlabelled:
            raise DataError("--teacher needs texts to label: give them to --unlabelled")
        is_frozen = self.build == "balanced" and self.has_encoder
        if self.base not in (None, "none") and not is_frozen:
            raise DataError("--base MODEL needs the preset `balanced`, with the base's encoder")
        given = [name for name in _OF_THE_BUILD if getattr(self, name)]
        if self.from_model and given:
            raise DataError(f"--from keeps the model as it is built, so it cannot take {given}")

    @classmethod
    def of(cls, train: Paths, **keywords: Any) -> "Options":
        """Makes them from the keywords of `fit`, which are also its flags."""
        given = {name: value for name, value in keywords.items() if value is not None}
        given["train"] = train
        reading = ReadOptions(**{name: given.pop(name) for name in OPTIONS if name in given})
        for name in given:
            if name in (*_CORPORA, "abbreviations"):
                given[name] = tuple(dict.fromkeys(listed(given[name])))
            elif isinstance(given[name], os.PathLike):
                given[name] = os.fspath(given[name])
        return cls(reading=reading, **given)

    @property
    def build(self) -> str:
        """The preset, given or not."""
        return self.preset or ("fast" if self.unlabelled else "balanced")

    @property
    def has_encoder(self) -> bool:
        """The preset `fast` takes `vectors` in place of an encoder, unless one is named."""
        has_vectors_instead = self.build == "fast" and self.vectors and not self.encoder
        return self.encoder != "none" and not has_vectors_instead

    def files(self) -> list[Path]:
        """Gives every file that the run reads."""
        return [file for files in self._files_by_option().values() for file in files]

    def identity(self) -> str:
        """Gives a run's name, in which a file counts by its contents and not by its place."""
        described = {**vars(self), "reading": self.reading.given()}
        for name, files in self._files_by_option().items():
            described[name] = [checksum(file) for file in files if file.is_file()]
        return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()

    def _files_by_option(self) -> dict[str, list[Path]]:
        found = {}
        for name in _CORPORA:
            found[name] = [file for path in getattr(self, name) for file in files_read(path)]
        for name in _LISTS:
            if path := getattr(self, name):
                found[name] = [Path(path)]
        for name in ("from_model", "base", "teacher"):
            if (model := getattr(self, name)) and os.path.exists(model):
                found[name] = model_files(model)
        if self.encoder and os.path.isdir(self.encoder):
            found["encoder"] = sorted(Path(self.encoder).iterdir())
        return found
