"""From a saved model to a Tagger."""

from pathlib import Path
from typing import Any

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.inference.settings import Settings
from ner_reasoning.inference.tagger import Tagger


def load(archive: PathOrStr, cuda_device: int = -1, **predictor_arguments: Any) -> Tagger:
    """Load a model.tar.gz, or a training run's folder. Load only archives that you trust."""
    settings = Settings.from_arguments(predictor_arguments)
    from ner_reasoning.predictors.archive import open_archive
    from ner_reasoning.predictors.backend import make_tagger

    loaded = open_archive(archive, cuda_device=cuda_device)
    if loaded.model.default_predictor != "entity_tagger":
        raise DataError(
            f"{archive}: its model is a {type(loaded.model).__name__}, not entity_tagger"
        )
    return make_tagger(loaded.model.eval(), loaded.validation_dataset_reader, settings)


def archive_file(archive: Path) -> Path:
    """A run's folder stands for its archive."""
    return archive / "model.tar.gz" if archive.is_dir() else archive


def is_our_model(path: Path) -> bool:
    """Rather than a Hugging Face model's name or folder."""
    is_run = archive_file(path).is_file() or (path / "vocabulary").is_dir()
    return is_run or path.name.endswith(".tar.gz")


def archive_bytes(archive: Path) -> bytes:
    """The archive's content, for sending it elsewhere."""
    return archive_file(archive).read_bytes()
