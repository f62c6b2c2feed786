"""Packs the archive of a run, with nothing in it that says where or by whom it was made."""

import json
import os
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.files.saving import write_file, write_tar
from ner_reasoning.files.tarballs import rewritten
from ner_reasoning.fitting.scores import Calibration

_PATH = "(a local path)"
# Only training reads these keys of a config.
_UNREAD = {
    "train_data_path",
    "validation_data_path",
    "test_data_path",
    "vocabulary",
    "trainer",
    "initializer",
    "pretrained_file",
    "lexicon_file",
    "names_file",
}


def pack(config: Path, calibration: Calibration, work: Path, archive: Path) -> None:
    """`work` is the trainer's folder, and `config` what it was given."""
    settings = _without_paths(Params.from_file(config).as_dict(quiet=True))
    model = settings["model"]
    model["decoder"] = _with_temperature(model.get("decoder", "crf"), calibration.temperature)
    model["tuning"] = calibration.tuning.to_json()
    write_file(work / CONFIG_NAME, [json.dumps(settings, indent=2)])
    Meta.new().to_file(work / META_NAME)
    members = {name: work / name for name in (CONFIG_NAME, META_NAME, "vocabulary")}
    # Compressing an encoder's weights would take seconds, and save less than a tenth.
    write_tar(archive, {**members, "weights.th": work / "best.th"}, level=0)


def anonymise(archive: Path) -> None:
    """Takes the paths and the owner's login out of an archive that AllenNLP has just written."""
    with rewritten(archive, archive) as (config, _):
        config.update(_without_paths(config))


def _without_paths(settings: Any, is_unread: bool = False) -> Any:
    """A path may name the owner or a client. It goes wherever loading would not read it."""
    if isinstance(settings, dict):
        is_unread = is_unread or settings.get("type") in ("word_pieces", "shaped_pieces")
        return {
            key: _without_paths(value, is_unread or key in _UNREAD)
            for key, value in settings.items()
        }
    if isinstance(settings, list):
        return [_without_paths(item, is_unread) for item in settings]
    return (
        _PATH if is_unread and isinstance(settings, str) and os.path.isabs(settings) else settings
    )


def _with_temperature(decoder: Any, temperature: float) -> dict[str, Any]:
    settings = decoder if isinstance(decoder, dict) else {"type": decoder}
    if settings["type"] == "reasoning":
        return {**settings, "decoder": _with_temperature(settings["decoder"], temperature)}
    return {**settings, "temperature": temperature}
