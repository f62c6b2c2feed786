"""Unpacks a model's archive safely, and rewrites one. Neither needs AllenNLP."""

import gzip
import json
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from backports import tarfile  # type: ignore[attr-defined]

from ner_reasoning.files.saving import write_file, write_tar
from ner_reasoning.text.errors import DataError, PathOrStr, located

CONFIG_JSON = "config.json"


@contextmanager
def rewritten(source: Path, target: PathOrStr) -> Iterator[tuple[dict[str, Any], Path]]:
    """Yields an archive's config and a folder of its files, and saves both as the block left them.

    `target` may be `source`. If the block fails, nothing is written.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with located(str(source)):
            extract(source, folder)
            config = read_config(folder)
        yield config, folder
        write_file(folder / CONFIG_JSON, [json.dumps(config, indent=2)])
        write_tar(target, {file.name: file for file in sorted(folder.iterdir())})


def extract(archive: Path, folder: Path) -> None:
    """Unpacks the whole archive, and refuses a member that would land outside the folder."""
    if not archive.exists():
        raise DataError("there is no such file")
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            tar.extractall(folder, filter="data")
            stream.read()  # gzip's checksum is at the very end.
    except tarfile.FilterError as error:
        raise DataError(f"refused, because {error}") from None
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the archive is damaged or cut short: {error}") from None


def read_config(folder: Path) -> dict[str, Any]:
    """Reads the config of an archive that was unpacked into this folder."""
    if not (folder / CONFIG_JSON).exists():
        raise DataError(f"not a model archive, since it has no {CONFIG_JSON}")
    try:
        config = json.loads((folder / CONFIG_JSON).read_bytes())
    except ValueError as error:
        raise DataError(f"its {CONFIG_JSON} is not valid JSON: {error}") from None
    if not (isinstance(config, dict) and {"model", "dataset_reader"} <= set(config)):
        raise DataError(f"its {CONFIG_JSON} lacks a `model` or a `dataset_reader`")
    return config
