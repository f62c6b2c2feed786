"""Finds the files of a model that a user has named, without loading it."""

import re
from pathlib import Path

from ner_reasoning.inference.runtime.folder import export_files, is_export
from ner_reasoning.shipped import shipped
from ner_reasoning.text.errors import DataError, PathOrStr

ARCHIVE = "model.tar.gz"
# This one is shipped as an export, and so runs with no torch and no download.
EXPORTED_BASE = "base-en"
BASES = (EXPORTED_BASE, "base-en-large", "base-en-fast", "base-zh")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(?<!\.gz|\.th)(?<!\.jsonl)")


def model_path(model: PathOrStr) -> PathOrStr:
    """Gives the model's place. This is the one function in which a name becomes a path."""
    if model == EXPORTED_BASE:
        return shipped(f"bases/{model}")
    return shipped(f"bases/{model}.tar.gz") if model in BASES else model


def archive_file(model: PathOrStr) -> Path:
    """Gives the model's archive, for which a run's folder stands, or the folder of an export."""
    path = Path(model_path(model))
    return path / ARCHIVE if path.is_dir() and not is_export(path) else path


def model_files(model: PathOrStr) -> list[Path]:
    """Gives the files that say which model it is, and that no command may write over."""
    path = Path(model_path(model))
    if is_export(path):
        return export_files(path)
    if is_hugging_face(path):
        return sorted(filter(Path.is_file, path.glob("*"))) or [path]
    return [archive_file(path), *sorted(path.glob("*.th"))]


def is_our_model(model: PathOrStr) -> bool:
    """Says whether it is a model of ours, and not a Hugging Face model's name or folder."""
    path = Path(model_path(model))
    is_run = archive_file(path).is_file() or (path / "vocabulary").is_dir()
    return is_run or is_export(path) or path.name.endswith(".tar.gz")


def is_hugging_face(model: PathOrStr) -> bool:
    """Says whether it is such a model's folder, or a name like owner/model that is no path."""
    path = Path(model)
    if path.exists():
        config = path / "config.json"
        return (
            config.is_file() and b'"model_type"' in config.read_bytes() and not is_our_model(path)
        )
    return bool(_HUB_NAME.fullmatch(path.as_posix())) and not path.parent.exists()


def refuse_hugging_face(model: PathOrStr) -> None:
    if is_hugging_face(model):
        raise DataError(
            f"{model}: there is no archive or export here, and a Hugging Face model cannot be"
            " copied, exported or sent elsewhere"
        )
