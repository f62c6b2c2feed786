"""From a saved model, an archive or an export, to a Tagger."""

import io
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.registration import missing_for_plugin
from ner_reasoning.runtime.folder import export_files, is_export
from ner_reasoning.tagging.backend import Backend
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.tagger import Tagger

if TYPE_CHECKING:
    from ner_reasoning.predictors.token_classifier import TokenClassifier

_ARCHIVE = "model.tar.gz"


def load(archive: PathOrStr, cuda_device: int = -1, **predictor_arguments: Any) -> Tagger:
    """Load an export, a model.tar.gz, or a training run's folder. Load only what you trust."""
    settings = Settings.from_arguments(predictor_arguments)
    if not is_export(archive):
        return Tagger(_archive_backend(archive, cuda_device), settings)
    if cuda_device >= 0:
        raise DataError(f"{archive}: an export runs on the CPU; for a GPU, load its archive")
    from ner_reasoning.runtime.backend import ExportBackend

    return Tagger(ExportBackend(Path(archive).resolve()), settings)


def load_token_classifier(name: str, splitter: Splitter) -> "TokenClassifier":
    """Load a Hugging Face token-classification model, by its name or its folder."""
    if advice := missing_for_plugin(f"{name} is no export, and loading a Hugging Face model"):
        raise DataError(advice)
    from ner_reasoning.predictors.token_classifier import TokenClassifier

    return TokenClassifier(name, splitter)


def archive_file(archive: Path) -> Path:
    """A run's folder stands for its archive."""
    return archive / _ARCHIVE if archive.is_dir() and not is_export(archive) else archive


def model_files(model: PathOrStr) -> list[Path]:
    """The files that say which model it is, and that no command may write over."""
    if is_export(model):
        return export_files(Path(model))
    return [archive_file(Path(model)), *sorted(Path(model).glob("*.th"))]


def is_our_model(path: Path) -> bool:
    """Whether the path is a model of ours, and not a Hugging Face model's name or folder."""
    is_run = archive_file(path).is_file() or (path / "vocabulary").is_dir()
    return is_run or is_export(path) or path.name.endswith(".tar.gz")


def model_bytes(model: Path) -> bytes:
    """The model, for sending it elsewhere: an archive's content, or a zip of an export."""
    if not is_export(model):
        return archive_file(model).read_bytes()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as packed:
        for file in export_files(model):
            packed.write(file, file.name)
    return content.getvalue()


def save_model(content: bytes, folder: Path) -> None:
    """Put what `model_bytes` gave in place of any model there, so that `load` takes the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in [*export_files(folder), folder / _ARCHIVE]:
        file.unlink(missing_ok=True)
    if content.startswith(b"PK"):
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    else:
        (folder / _ARCHIVE).write_bytes(content)


def _archive_backend(archive: PathOrStr, cuda_device: int) -> Backend:
    if "://" not in str(archive) and not Path(archive).exists():
        raise DataError(f"{archive}: no such file or folder")
    if advice := missing_for_plugin(f"{archive} is no export, and loading an archive"):
        raise DataError(advice)
    from ner_reasoning.predictors.archive import open_archive
    from ner_reasoning.predictors.backend import ModelBackend

    loaded = open_archive(archive, cuda_device=cuda_device)
    if loaded.model.default_predictor != "entity_tagger":
        raise DataError(
            f"{archive}: its model is a {type(loaded.model).__name__}, not entity_tagger"
        )
    return ModelBackend(loaded.model.eval(), loaded.validation_dataset_reader)
