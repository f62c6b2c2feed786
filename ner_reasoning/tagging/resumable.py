"""An output file that a killed run picks up again, with no line lost or doubled."""

import hashlib
import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.tagging.rows import read_record
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.streaming import Line, Result


def fingerprint(files: Iterable[PathOrStr], arguments: dict[str, Any]) -> str:
    """A short name that changes with a model's files or its settings."""
    stamps = [(f.stat().st_size, f.stat().st_mtime_ns) for f in map(Path, files) if f.exists()]
    return hashlib.sha256(json.dumps([stamps, arguments], sort_keys=True).encode()).hexdigest()[:8]


class ResumableOutput:
    """Rows gather in a file beside `path` that is named for `key`, a `fingerprint`.

    A new run keeps each row there that answers its input line, so a changed input is safe too.
    The file becomes `path` once it is complete.
    """

    def __init__(self, path: Path, key: str) -> None:
        if path.exists() and not path.is_file():
            raise DataError(f"{path}: the output must be a regular file, or - for standard output")
        self._path = path
        self._partial = Path(f"{path}.{key}.partial")

    def write(
        self,
        lines: Iterator[Line],
        settings: Settings,
        predict: Callable[[Iterator[Line]], Iterator[Result]],
    ) -> Iterator[Result]:
        """Write every line's result, and yield it, whether it was kept or is new."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(lock := Path(f"{self._path}.lock"), timeout=0):
                try:
                    with open(self._partial, "a+b") as stream:
                        outcomes = set()
                        for result in _gather(stream, lines, settings, predict):
                            outcomes.add(result.failed)
                            yield result
                    if outcomes == {True} and self._path.exists():
                        self._partial.unlink()
                        raise DataError(f"{self._path}: every line failed, so it is left as it was")
                    self._finish()
                finally:
                    with suppress(OSError):  # Windows cannot delete it while it is held
                        lock.unlink()
        except Timeout:
            raise DataError(f"{self._path}: another run is writing this file") from None
        except OSError as error:
            raise DataError(
                f"{self._path}: cannot be written: {error.strerror or error}. The same command will"
                " go on from here"
            ) from None

    def _finish(self) -> None:
        if self._path.suffix == ".gz":
            with open(self._partial, encoding="utf-8", newline="\n") as rows:
                write_file(self._path, rows)
            self._partial.unlink()
        else:
            self._partial.replace(self._path)


def _gather(
    stream: IO[bytes],
    lines: Iterator[Line],
    settings: Settings,
    predict: Callable[[Iterator[Line]], Iterator[Result]],
) -> Iterator[Result]:
    remaining = yield from _keep_finished(stream, lines, settings)
    for result in predict(remaining):
        stream.write(result.output.encode())
        yield result


def _keep_finished(
    stream: IO[bytes], lines: Iterator[Line], settings: Settings
) -> Generator[Result, None, Iterator[Line]]:
    """Yield the rows that still hold, cut off the rest, and return the lines that are left."""
    stream.seek(0)
    size = 0
    for line in lines:
        output = stream.readline()
        try:
            row = json.loads(output) if output.endswith(b"\n") else {}
        except ValueError:
            row = {}
        read = read_record(line.record(), settings)
        if isinstance(read, Document):
            holds = (row.get("id"), row.get("text")) == (read.id, read.text)
        else:
            holds = row.get("error") == f"{line.where}: {read['error']}"
        if not (holds and all(row.get(key) == value for key, value in (line.kept or {}).items())):
            lines = chain([line], lines)
            break
        size += len(output)
        yield Result(line, output.decode(), len(row.get("entities", ())), "error" in row)
    stream.truncate(size)
    return lines
