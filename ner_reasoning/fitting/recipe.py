"""Chooses the arguments of recipe.libsonnet for the options and the dataset."""

import json
import logging
import os
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Optional

from ner_reasoning.data.hub import UnavailableError
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.evaluation.overlaps import (
    choose_label_groups,
    extend_label_groups,
    overlap_losses,
)
from ner_reasoning.evaluation.survey import short_form_share
from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.dataset import Dataset, count_tokens
from ner_reasoning.fitting.fit_options import SMALL_BASE, Options
from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.word_lists import encoding_if_needed, read_entries
from ner_reasoning.shipped import shipped
from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import ENGLISH, language_of
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

_BALANCED_LAYERS = 12
# Below this share of repeated mentions, a second pass has too little to work with.
_MIN_REPEATS = 0.05
# Above this share of traditional characters, a corpus is traditional.
_TRADITIONAL = 0.02


class Choice(NamedTuple):
    """Holds the base's labels, and the margin that the trials decide."""

    # It has the `model`, and the `labels` that start from it.
    base: Optional[dict[str, Any]] = None
    margin: float = 0


@dataclass(frozen=True)
class Recipe:
    arguments: Mapping[str, Any]  # They go to recipe.libsonnet, with the choice and the files.
    base: Optional[Base] = None
    labels: frozenset[str] = frozenset()

    @property
    def continued(self) -> Optional[Base]:
        return self.base if self.base and self.base.is_continued else None

    @property
    def encoder_name(self) -> Optional[str]:
        return (self.arguments.get("encoder") or {}).get("name")

    @property
    def has_frozen_encoder(self) -> bool:
        encoder = self.arguments.get("encoder")
        return bool(encoder and encoder["layers"] and not encoder["tuned_layers"])

    def config(self, choice: Choice, files: Mapping[str, Path], trial: bool = False) -> str:
        """Gives jsonnet that needs no other jsonnet file. `files` are those of `Dataset.save`."""
        arguments: dict[str, Any] = {split: str(path) for split, path in files.items()}
        arguments.update(self.arguments, saved=True, trial=trial, margin=choice.margin)
        if self.continued:
            arguments["base"] = {"model": self.continued.path, "continued": True}
        elif self.base and choice.base:
            arguments["base"] = {"model": self.base.path, "labels": choice.base["labels"]}
            arguments["base_has_labels"] = self.labels <= set(choice.base["labels"])
        if self.base and "base" in arguments:
            arguments["inherited"] = self.base.inherited()
        lines = "".join(
            f"  {name}={json.dumps(value, ensure_ascii=False)},\n"
            for name, value in arguments.items()
        )
        recipe = shipped("training_config/recipe.libsonnet").read_text(encoding="utf-8")
        return (
            f"local configure(recipe) = recipe(\n{lines});\n\n"
            f"configure(\n{textwrap.indent(recipe, '  ')})\n"
        )


def make_recipe(options: Options, dataset: Dataset, base: Optional[Base] = None) -> Recipe:
    settings: dict[str, Any] = {"epochs": options.epochs} if options.epochs else {}
    arguments = {
        "language": dataset.language,
        "tokens": count_tokens(dataset.train),
        "seed": options.seed,
        "settings": settings,
        "reading": {
            **dataset.splitter.reader_arguments(),
            "keep_tokens": dataset.keeps_tokens,
            **options.reading.given(),
        },
    }
    if base and base.is_continued:
        arguments["reasoner"] = hasattr(base.model.decoders[0], "reasoner")
        arguments["label_groups"] = extend_label_groups(dataset.train, base.backend.label_groups)
        return Recipe(arguments, base)

    lists = _word_lists(options)
    if any("dim" in source for source in lists.values()) and _is_traditional(dataset.train):
        settings["simplify_chinese"] = False  # The vectors will be traditional too.
    groups = choose_label_groups(dataset.train)
    _report_losses(dataset.train, groups)
    if base:
        _check_base(base, options, dataset)
    if options.has_encoder and not (base and options.base):
        arguments["encoder"] = _encoder(options, dataset)
    arguments["reasoner"] = _needs_reasoner(dataset.train)
    arguments["label_groups"] = groups if len(groups) > 1 else None
    return Recipe({**arguments, **lists}, base, frozenset().union(*groups))


def _report_losses(documents: list[Document], groups: list[list[str]]) -> None:
    if lost := overlap_losses(documents, groups):
        logger.warning(
            "%s a longer one, too few for a decoder of their own. They cannot be learned, and are"
            " scored as missed: %s",
            *(counted(lost.total(), "entity overlaps", "entities overlap"), dict(lost)),
        )


def _needs_reasoner(documents: list[Document]) -> bool:
    # A selected sentence says nothing of how often its document repeats a name.
    wholes = [document for document in documents if document.source_id is None]
    has_context = any(len(document.sentences or []) > 1 for document in wholes)
    return has_context and short_form_share(wholes) >= _MIN_REPEATS


def _is_traditional(documents: list[Document]) -> bool:
    text = "".join(document.text for document in documents)
    changed = sum(map(str.__ne__, text, simplified(text)))
    return changed > _TRADITIONAL * len(text)


def _check_base(base: Base, options: Options, dataset: Dataset) -> None:
    if options.build == "small" and base.name == SMALL_BASE and dataset.language != ENGLISH.code:
        raise DataError(
            f"the preset `small` starts from {SMALL_BASE}, which reads English. If your text is"
            " English, give --language en"
        )
    spec = base.encoder_spec
    if options.encoder and not _spec_of(options.encoder).is_like(spec):
        raise DataError(f"{base.name} was trained over another encoder than {options.encoder}")
    has_lists = options.names or options.lexicon or options.vectors
    if has_lists and not isinstance(base.model.encoder, FusedBiLstm):
        raise DataError(
            f"{base.name} has no BiLSTM, so it cannot take --names, --lexicon or --vectors. The"
            " default preset and base can"
        )


def _spec_of(name: str) -> EncoderSpec:
    try:
        return EncoderSpec.of(name)
    except UnavailableError as error:
        raise DataError(
            f"the encoder {error}. You can go on with --encoder FOLDER for a copy on disk, or with"
            " --encoder none for a model with nothing pretrained"
        ) from None


def _encoder(options: Options, dataset: Dataset) -> dict[str, Any]:
    name = options.encoder or language_of(dataset.language).encoder
    config = _spec_of(name).make_config()
    depth = config.num_hidden_layers
    preset = options.build
    layers = {"fast": 0, "balanced": min(depth, _BALANCED_LAYERS), "accurate": depth}[preset]
    return {
        "name": os.path.abspath(name) if os.path.isdir(name) else name,
        "dim": config.hidden_size,
        "layers": layers,
        "tuned_layers": layers if preset == "accurate" else 0,
    }


def _word_lists(options: Options) -> dict[str, dict[str, Any]]:
    """Reads each list through, so that a bad line is found before training."""
    paths = {"lexicon": options.lexicon, "vectors": options.vectors, "names": options.names}
    lists: dict[str, dict[str, Any]] = {}
    for role, path in paths.items():
        if path is None:
            continue
        lists[role] = {"file": os.path.abspath(path)}
        if encoding := encoding_if_needed(path, options.reading.encoding):
            lists[role]["encoding"] = encoding
        if role == "names":
            read_names(path, encoding)
        elif widths := {len(entry.numbers) for entry in read_entries(path, encoding)} - {0}:
            lists[role]["dim"] = widths.pop()
        elif role == "vectors":
            raise DataError(f"{path}: it holds no vectors; give a word list as --lexicon")
    return lists
