"""Lists the options of `fit`, from which its flags and its keywords both come."""

import hashlib
import json
import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.read_options import OPTIONS, ReadOptions
from ner_reasoning.corpus.reading import files_read, listed
from ner_reasoning.files.saving import checksum
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.errors import DataError, Paths

PRESETS = ("balanced", "small", "fast", "accurate")
SMALL_BASE = "base-en"


def _option(kind: str, help: str, default: Any = None, **more: bool) -> Any:
    """`kind` is how the flag's value is shown. FILES and TEXTS take several paths."""
    default = () if kind in ("FILES", "TEXTS") else default
    return field(default=default, metadata={"kind": kind, "help": help, **more})


@dataclass(frozen=True)
class Options:
    """Those marked `builds` say how a model is built, which --from leaves as it is. Those marked
    `improves` are not for `init-config`. The flags of the last five are shared with other commands.
    """

    train: tuple[str, ...] = _option("FILES", "the labelled documents")
    dev: tuple[str, ...] = _option("FILES", "by default, folds or a tenth of --train")
    test: tuple[str, ...] = _option("FILES", "scored at the end, and used for nothing else")
    preset: Optional[str] = _option(
        "PRESET",
        "balanced: a frozen encoder, and the default of `fit`. small: base-en, tuned whole. fast:"
        " no transformer at run time. accurate: a fine-tuned encoder, for a GPU and a large corpus",
        builds=True,
    )
    encoder: Optional[str] = _option("NAME", "a Hugging Face model or folder; none", builds=True)
    base: Optional[str] = _option("MODEL", "to start from, or none", builds=True)
    names: Optional[str] = _option("FILE", "a name, a tab and a type on each line", builds=True)
    lexicon: Optional[str] = _option("FILE", "a word list, or word vectors", builds=True)
    vectors: Optional[str] = _option("FILE", "of words; for Chinese, of characters", builds=True)
    seed: int = _option("N", "of the weights and the batches", default=13)
    epochs: Optional[int] = _option("N", "by default, by the corpus's size")
    from_model: Optional[str] = _option("MODEL", "go on from it, adding labels", improves=True)
    partial: tuple[str, ...] = _option(
        "FILES", "more to train on, silent on labels that it lacks", improves=True
    )
    unlabelled: tuple[str, ...] = _option(
        "TEXTS", "a teacher labels these for a student", builds=True, improves=True
    )
    teacher: Optional[str] = _option("MODEL", "by default one is trained first", improves=True)
    language: Optional[str] = field(default=None, metadata={"builds": True})
    split_on_newline: bool = field(default=False, metadata={"builds": True})
    abbreviations: tuple[str, ...] = field(default=(), metadata={"builds": True})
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
        if self.preset == "small" and (self.encoder or self.base == "none"):
            raise DataError("the preset `small` tunes a base, so it takes no other encoder")
        takes_base = self.build in ("balanced", "small") and self.has_encoder
        if self.base not in (None, "none") and not takes_base:
            raise DataError("--base MODEL needs the preset `balanced` or `small`, and an encoder")
        given = [f.name for f in fields(self) if "builds" in f.metadata and getattr(self, f.name)]
        if self.from_model and given:
            raise DataError(f"--from keeps the model as it is built, so it cannot take {given}")

    @classmethod
    def of(cls, train: Paths, **keywords: Any) -> "Options":
        """Makes them from the keywords of `fit`, which are also its flags."""
        given = {name: value for name, value in keywords.items() if value is not None}
        given["train"] = train
        if given.get("preset") == "small":
            given.setdefault("base", SMALL_BASE)
        reading = ReadOptions(**{name: given.pop(name) for name in OPTIONS if name in given})
        for name in given:
            if isinstance(getattr(cls, name, None), tuple):  # It takes a list.
                given[name] = tuple(dict.fromkeys(listed(given[name])))
            elif isinstance(given[name], os.PathLike):
                given[name] = os.fspath(given[name])
        return cls(reading=reading, **given)

    @property
    def build(self) -> str:
        """Gives the preset, named or not."""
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
        for option in fields(self):
            name, kind = option.name, option.metadata.get("kind")
            value = getattr(self, name)
            if kind in ("FILES", "TEXTS"):
                found[name] = [file for path in value for file in files_read(path)]
            elif kind == "FILE" and value:
                found[name] = [Path(value)]
            elif kind == "MODEL" and value and os.path.exists(value):
                found[name] = model_files(value)
        if self.encoder and os.path.isdir(self.encoder):
            found["encoder"] = sorted(Path(self.encoder).iterdir())
        return found
