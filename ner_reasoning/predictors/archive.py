"""Opening a model archive, whole and inside its own folder, or saying why not."""

import gzip
import json
import pickle
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

from allennlp.common import Params
from allennlp.common.checks import check_for_gpu
from allennlp.common.file_utils import cached_path
from allennlp.models.archival import CONFIG_NAME, Archive, load_archive

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.predictors.plugins import import_needed_plugins
from ner_reasoning.runtime.folder import is_export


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
    """As AllenNLP's `load_archive`, with its arguments."""
    check_for_gpu(arguments.get("cuda_device", -1))
    with unpacked(archive) as folder:
        try:
            config = Params.from_file(folder / CONFIG_NAME, arguments.get("overrides", ""))
            import_needed_plugins(config.as_dict(quiet=True))
            return load_archive(folder, **arguments)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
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
            for member in tar:
                # A Windows path splits at both kinds of slash, and knows drives too.
                parts = PureWindowsPath(member.name)
                if parts.anchor or ".." in parts.parts or not (member.isfile() or member.isdir()):
                    raise DataError(
                        f"{name}: refused, because its member {member.name!r} is a link, a device"
                        " or a path outside the archive's folder"
                    )
                tar.extract(member, folder, set_attrs=False)
            stream.read()  # gzip's checksum is at the very end
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{name}: the archive is damaged or cut short: {error}") from None
