"""Opening a model archive, whole and inside its own folder, or saying why not."""

import gzip
import json
import pickle
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.file_utils import cached_path
from allennlp.models.archival import CONFIG_NAME, Archive, get_weights_path, load_archive
from backports import tarfile  # type: ignore[attr-defined]

from ner_reasoning.inference.runtime.folder import is_export
from ner_reasoning.loading import model_path
from ner_reasoning.predictors.plugins import import_named_parts
from ner_reasoning.predictors.vetting import check_config, check_weights
from ner_reasoning.text.errors import DataError, PathOrStr, located

_UNLOADABLE = (RuntimeError, TypeError, ValueError, EOFError, OSError, pickle.UnpicklingError)


@contextmanager
def unpacked(archive: PathOrStr) -> Iterator[Path]:
    """A folder with the archive's files, which are safe to load. A training run's folder is used
    as it is.
    """
    archive = model_path(archive)
    if "://" not in str(archive) and not Path(archive).exists():
        raise DataError(f"{archive}: no such file or folder")
    if is_export(archive):
        raise DataError(f"{archive}: this is an export, and this command needs its archive")
    path = Path(cached_path(archive) if "://" in str(archive) else archive)
    if (path / "model.tar.gz").exists() and not (path / CONFIG_NAME).exists():  # as `fit` leaves it
        path /= "model.tar.gz"
    with tempfile.TemporaryDirectory() as folder:
        with located(str(archive)):
            if not path.is_dir():
                _extract(path, Path(folder))
                path = Path(folder)
            _vet(path)
        yield path


def open_archive(archive: PathOrStr, **arguments: Any) -> Archive:
    """The archive, loaded with the arguments of AllenNLP's `load_archive`."""
    with unpacked(archive) as folder:
        try:
            if overrides := arguments.get("overrides"):
                config = Params.from_file(folder / CONFIG_NAME, overrides)
                import_named_parts(config.as_dict(quiet=True))
            return load_archive(folder, **arguments)
        except DataError:
            raise
        except _UNLOADABLE as error:
            raise DataError(f"{archive}: the model cannot be loaded: {error}") from None


def _vet(folder: Path) -> None:
    if not (folder / CONFIG_NAME).exists():
        raise DataError(f"not a model archive, since it has no {CONFIG_NAME}")
    try:
        config = json.loads((folder / CONFIG_NAME).read_bytes())
    except ValueError as error:
        raise DataError(f"its {CONFIG_NAME} is not valid JSON: {error}") from None
    if not (isinstance(config, dict) and {"model", "dataset_reader"} <= set(config)):
        raise DataError(f"its {CONFIG_NAME} lacks a `model` or a `dataset_reader`")
    if not (folder / "vocabulary").is_dir():
        raise DataError("not a model archive, since it has no vocabulary")
    import_named_parts(config)
    check_config(config)
    if (weights := Path(get_weights_path(folder))).exists():
        check_weights(weights)


def _extract(path: Path, folder: Path) -> None:
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            tar.extractall(folder, filter="data")
            stream.read()  # gzip's checksum is at the very end
    except tarfile.FilterError as error:
        raise DataError(f"refused, because {error}") from None
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the archive is damaged or cut short: {error}") from None
