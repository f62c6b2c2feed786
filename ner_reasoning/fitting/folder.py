"""The folder that `fit` works in: its files, its lock, and what it must not overwrite."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.saving import write_file

ARCHIVE, CONFIG, LOG, REPORT = "model.tar.gz", "config.jsonnet", "fit.log", "report.html"
METRICS, SCORES = "metrics.json", "scores.json"
WORK, DATA, TEACHER = "training", "data", "teacher"
_IDENTITY = ".run"


@contextmanager
def claimed(folder: Path, identity: str) -> Iterator[None]:
    """Holds the folder for the run of this identity, and gives one message for any failed write."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=0):
            saved = folder / _IDENTITY
            if not (saved.exists() and saved.read_text() == identity):
                _refuse_other_work(folder)
                write_file(saved, [identity])
            yield
    except Timeout:
        raise DataError(f"{folder}: another `fit` is at work in this folder") from None
    except (OSError, RuntimeError) as error:
        # torch reports a failed write as an error of its zip writer.
        if not (isinstance(error, OSError) or "inline_container" in str(error)):
            raise
        cause = getattr(error, "strerror", None) or "the disk may be full"
        raise DataError(
            f"{folder}: cannot be written: {cause}. The same command will go on from the last"
            " whole epoch"
        ) from None


def _refuse_other_work(folder: Path) -> None:
    for name in (ARCHIVE, CONFIG, REPORT, METRICS, SCORES, WORK, DATA, TEACHER):
        if (folder / name).exists():
            raise DataError(
                f"{folder}: its {name} comes from other files or flags, and is left as it is;"
                " choose another folder, or delete this one"
            )
