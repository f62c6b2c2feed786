"""Starts a redaction's first step, which makes a plan of marks for each document."""

import tarfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.reading import listed
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.loading import load
from ner_reasoning.model_paths import BASES, is_hugging_face, is_our_model, model_files
from ner_reasoning.redaction.labelled import LabelledProposer
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.proposer import Patterns, Proposer
from ner_reasoning.text.errors import DataError, PathOrStr


def proposer_of(
    model: Union[PathOrStr, Tagger],
    arguments: Mapping[str, Any],
    device: Device = "cpu",
    labels: Optional[Collection[str]] = None,
    patterns: Patterns = True,
) -> Proposer:
    """Makes the proposer for a Tagger, a model's name or path, or a labelled file."""
    labels = None if labels is None else listed(labels)
    if isinstance(model, Tagger):
        return ModelProposer(model.using(**arguments), labels, patterns)
    if _is_labelled(Path(model)):
        if set(arguments) - {"spread", "max_characters"}:
            raise DataError("a labelled file takes only `spread` and `max_characters`")
        return LabelledProposer(model, Settings(**arguments), labels, patterns)
    proposer = ModelProposer(load(model, device=device, **arguments), labels, patterns)
    proposer.files = [*model_files(model), *proposer.settings.files()]
    if model in BASES:
        proposer.expectation += (
            "\nYours are another kind, so expect fewer. `fit` measures on yours."
        )
    return proposer


def _is_labelled(path: Path) -> bool:
    if path.is_file():
        return not (path.name.endswith(".tar.gz") or tarfile.is_tarfile(path))
    return path.is_dir() and not (is_our_model(path) or is_hugging_face(path))
