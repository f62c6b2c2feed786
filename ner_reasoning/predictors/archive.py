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
from allennlp.common.checks import check_for_gpu
from allennlp.common.file_utils import cached_path
from allennlp.models.archival import CONFIG_NAME, Archive, load_archive
from backports import tarfile

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.predictors.plugins import import_named_parts
from ner_reasoning.runtime.folder import is_export

_UNLOADABLE = (RuntimeError, TypeError, ValueError, EOFError, OSError, pickle.UnpicklingError)


@contextmanager
def unpacked(archive: PathOrStr) -> Iterator[Path]:
    """A folder with the archive's files. A training run's folder is used as it is."""
    if "://" not in str(archive) and not Path(archive).exists():
        raise DataError(f"{archive}: no such file or folder")
    if is_export(archive):
        raise DataError(
            f"{archive}: an export only tags, serves, reports and labels; give its archive"
        )
    path = Path(cached_path(archive))
    if (path / "model.tar.gz").exists() and not (path / CONFIG_NAME).exists():  # as `fit` leaves it
        path /= "model.tar.gz"
    with tempfile.TemporaryDirectory() as folder:
        if not path.is_dir():
            _extract(path, Path(folder), archive)
            path = Path(folder)
        if not (path / CONFIG_NAME).exists():
            raise DataError(f"{archive}: not a model archive, since it has no {CONFIG_NAME}")
        _check_config(path / CONFIG_NAME, archive)
        yield path


def open_archive(archive: PathOrStr, **arguments: Any) -> Archive:
    """The archive, loaded with the arguments of AllenNLP's `load_archive`."""
    check_for_gpu(arguments.get("cuda_device", -1))
    with unpacked(archive) as folder:
        try:
            config = Params.from_file(folder / CONFIG_NAME, arguments.get("overrides", ""))
            import_named_parts(config.as_dict(quiet=True))
            return load_archive(folder, **arguments)
        except DataError:
            raise
        except _UNLOADABLE as error:
            raise DataError(f"{archive}: the model cannot be loaded: {error}") from None


def _check_config(path: Path, name: PathOrStr) -> None:
    try:
        config = json.loads(path.read_bytes())
    except ValueError as error:
        raise DataError(f"{name}: its {CONFIG_NAME} is not valid JSON: {error}") from None
    if not (isinstance(config, dict) and {"model", "dataset_reader"} <= set(config)):
        raise DataError(f"{name}: its {CONFIG_NAME} lacks a `model` or a `dataset_reader`")


def _extract(path: Path, folder: Path, name: PathOrStr) -> None:
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            tar.extractall(folder, filter="data")
            stream.read()  # gzip's checksum is at the very end
    except tarfile.FilterError as error:
        raise DataError(f"{name}: refused, because {error}") from None
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{name}: the archive is damaged or cut short: {error}") from None
