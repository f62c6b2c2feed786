"""Opens a model archive, whole and inside its own folder, or says why not."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.file_utils import cached_path
from allennlp.models.archival import CONFIG_NAME, Archive, get_weights_path, load_archive

from ner_reasoning.files.tarballs import extract, read_config
from ner_reasoning.inference.runtime.folder import is_export
from ner_reasoning.model_paths import model_path
from ner_reasoning.predictors.int8_weights import LAYERS, extract_with_encoder
from ner_reasoning.predictors.plugins import import_named_parts
from ner_reasoning.predictors.vetting import check_config, check_weights
from ner_reasoning.text.errors import DataError, PathOrStr, located

_UNLOADABLE = (RuntimeError, TypeError, ValueError, EOFError, OSError, pickle.UnpicklingError)


@contextmanager
def unpacked(archive: PathOrStr) -> Iterator[Path]:
    """Yields a folder with the archive's files, once they are found safe to load."""
    archive = model_path(archive)
    if "://" not in str(archive) and not Path(archive).exists():
        raise DataError(f"{archive}: no such file or folder")
    if is_export(archive) and not Path(archive, LAYERS).exists():
        raise DataError(f"{archive}: this is an export, and this command needs its archive")
    path = Path(cached_path(archive) if "://" in str(archive) else archive)
    # `fit` leaves it so.
    if (path / "model.tar.gz").exists() and not (path / CONFIG_NAME).exists():
        path /= "model.tar.gz"
    with tempfile.TemporaryDirectory() as folder:
        with located(str(archive)):
            if is_export(path):
                extract_with_encoder(path, Path(folder))
                path = Path(folder)
            elif not path.is_dir():
                extract(path, Path(folder))
                path = Path(folder)
            _vet(path)
        yield path


def open_archive(archive: PathOrStr, **arguments: Any) -> Archive:
    """Loads the archive, with the arguments of AllenNLP's `load_archive`."""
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
    config = read_config(folder)
    if not (folder / "vocabulary").is_dir():
        raise DataError("not a model archive, since it has no vocabulary")
    import_named_parts(config)
    check_config(config)
    if (weights := Path(get_weights_path(folder))).exists():
        check_weights(weights)
