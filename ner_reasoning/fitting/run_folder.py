"""Names and locks the folders that `fit` works in, and keeps it from overwriting other work."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.labelling.seen import SEEN
from ner_reasoning.text.errors import DataError

ARCHIVE, CONFIG, LOG = "model.tar.gz", "config.jsonnet", "fit.log"
METRICS, SCORES = "metrics.json", "scores.json"
WORK, TEACHER = "training", "teacher"
# These two are in the private folder.
REPORT, DATA = "report.html", "data"

_IDENTITY = ".run"
_IN_FOLDER = (ARCHIVE, CONFIG, METRICS, SCORES, SEEN, REPORT, WORK, TEACHER)
_IN_PRIVATE = (REPORT, DATA, TEACHER)


def private_folder(folder: Path) -> Path:
    """Gives the place of all that quotes the documents, since people pass on a model's folder."""
    named = folder if folder.name not in ("", "..") else folder.resolve()
    return named.with_name(f"{named.name}.private")


@contextmanager
def held(folder: Path, private: Path, options: Options, force: bool) -> Iterator[None]:
    """Holds the folders for the run with these options. Any failed write gives one message."""
    identity = options.identity()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            if _identity_of(folder) != identity:
                _clear(folder, _IN_FOLDER, options.files(), force)
                # What is left beside a folder that was deleted belongs to no model any more.
                is_left_over = _identity_of(private) is not None
                _clear(private, _IN_PRIVATE, options.files(), force or is_left_over)
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
            for each in (folder, private):
                write_file(each / _IDENTITY, [identity])
            yield
    except Timeout:
        raise DataError(f"{folder}: another `fit` is at work in this folder") from None
    except (OSError, RuntimeError) as error:
        # torch reports a failed write as an error of its zip writer.
        if not (isinstance(error, OSError) or "inline_container" in str(error)):
            raise
        cause = getattr(error, "strerror", None) or "the disk may be full"
        raise DataError(
            f"{getattr(error, 'filename', None) or folder}: cannot be written: {cause}. The same"
            " command will go on from the last whole epoch"
        ) from None


def _identity_of(folder: Path) -> str | None:
    return (folder / _IDENTITY).read_text() if (folder / _IDENTITY).exists() else None


def _clear(folder: Path, names: Sequence[str], inputs: list[Path], may_delete: bool) -> None:
    """Makes room for a new run. A file of any other name stays as it is."""
    found = [folder / name for name in names if (folder / name).exists()]
    for path in found:
        if any(file.resolve().is_relative_to(path.resolve()) for file in inputs):
            raise DataError(f"{path}: this is also an input, and a new run here would destroy it")
        if path.is_dir() and _identity_of(folder) is None:
            raise DataError(
                f"{path}: `fit` needs this name, and deletes no folder that it did not make"
            )
        if not may_delete:
            raise DataError(
                f"{folder}: its {path.name} comes from other files or flags, and is left as it is."
                " Choose another folder, or replace that run with --force"
            )
    for path in found:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
