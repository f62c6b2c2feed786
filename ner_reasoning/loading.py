"""Makes a Tagger of a saved model, which is an archive or an export."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.reading import listed
from ner_reasoning.inference.runtime.folder import export_files, is_export
from ner_reasoning.inference.tagging.backend import Backend
from ner_reasoning.inference.tagging.devices import Device, gpu_named
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.model_paths import (
    ARCHIVE,
    BASES,
    EXPORTED_BASE,
    archive_file,
    is_hugging_face,
    model_path,
    refuse_hugging_face,
)
from ner_reasoning.registration import include_packages, missing_for_plugin
from ner_reasoning.text.errors import DataError, PathOrStr, located


def load(
    archive: PathOrStr,
    cuda_device: int = -1,
    *,
    device: Optional[Device] = None,
    include_package: Union[str, Sequence[str]] = (),
    **predictor_arguments: Any,
) -> Tagger:
    """Loads an export, an archive, a run's folder, a ready model or a Hugging Face classifier.

    `device` takes the place of `cuda_device`. An archive may use no other code than registered
    parts, and the packages of `include_package`.
    """
    settings, path = Settings.from_arguments(predictor_arguments), model_path(archive)
    device = cuda_device if device is None else device
    include_packages(listed(include_package))
    if is_hugging_face(path):
        return Tagger(_token_classifier(str(path), device), settings)
    wants_gpu = gpu_named(device) is not None
    if not is_export(path) or (wants_gpu and archive == EXPORTED_BASE):
        return Tagger(archive_backend(archive, device), settings)
    if wants_gpu:
        raise DataError(f"{archive}: an export runs on the CPU; for a GPU, load its archive")
    from ner_reasoning.inference.runtime.export_backend import ExportBackend

    return Tagger(ExportBackend(Path(path).resolve()), settings)


def _token_classifier(name: str, device: Device) -> Backend:
    if advice := missing_for_plugin(f"{name} is no export, and loading a Hugging Face model"):
        raise DataError(advice)
    from ner_reasoning.predictors.token_classifier import TokenClassifier

    return TokenClassifier(name, device)


def model_bytes(model: PathOrStr) -> bytes:
    """Gives the model, for sending it elsewhere: an archive's content, or a zip of an export."""
    refuse_hugging_face(model)
    path = archive_file(model)
    if not is_export(path):
        return path.read_bytes()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as packed:
        for file in export_files(path):
            packed.write(file, file.name)
    return content.getvalue()


def save_model(content: bytes, folder: Path) -> None:
    """Saves what `model_bytes` gave in place of any model there, so that `load` finds it."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in [*export_files(folder), folder / ARCHIVE]:
        file.unlink(missing_ok=True)
    if content.startswith(b"PK"):
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    else:
        (folder / ARCHIVE).write_bytes(content)


def archive_backend(archive: PathOrStr, device: Device) -> Backend:
    """Opens a model in torch, which is also how a ready export goes to a GPU or is exported."""
    refuse_hugging_face(archive)
    if "://" not in str(archive) and archive not in BASES and not Path(archive).exists():
        raise DataError(f"{archive}: no such file or folder")
    if advice := missing_for_plugin(f"{archive} is no export, and loading an archive"):
        raise DataError(advice)
    from ner_reasoning.predictors.archive import open_archive
    from ner_reasoning.predictors.stock_backend import backend_of
    from ner_reasoning.predictors.torch_devices import choose_device

    loaded = open_archive(archive, cuda_device=choose_device(device))
    with located(str(archive)):
        return backend_of(loaded.model.eval(), loaded.validation_dataset_reader)
