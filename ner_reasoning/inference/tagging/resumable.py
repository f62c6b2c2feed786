"""An output file that a killed run picks up again, with no line lost or doubled."""

import hashlib
import json
import logging
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, Optional

from filelock import FileLock, Timeout

from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.saving import is_replaceable, write_file
from ner_reasoning.inference.tagging.streaming import Line, Result
from ner_reasoning.text.errors import DataError, PathOrStr, Paths

logger = logging.getLogger(__name__)

Predict = Callable[[Iterator[Line]], Iterator[Result]]

# The workers of a killed run share its lock, and take a moment to follow it.
_LOCK_SECONDS = 5


def fingerprint(files: Iterable[PathOrStr], arguments: dict[str, Any]) -> str:
    """A short name that changes with a model's files or its settings."""
    stamps = [(f.stat().st_size, f.stat().st_mtime_ns) for f in map(Path, files) if f.exists()]
    return hashlib.sha256(json.dumps([stamps, arguments], sort_keys=True).encode()).hexdigest()[:8]


def without_output(files: list[Path], given: Paths, output: PathOrStr, command: str) -> list[Path]:
    """The `files` of the `given` folders and globs, less what this command writes among them."""
    named, target = set(map(Path, listed(given))), Path(output).absolute()
    unfinished = re.compile(re.escape(str(target)) + r"\.(lock|\w+\.partial)")
    kept = []
    for file in files:
        if output == "-":
            is_output = _is_standard_output(file)
            if is_output and file in named:
                raise DataError(f"{file}: this is also where the output goes")
        else:
            is_output = bool(unfinished.fullmatch(str(file.absolute()))) or (
                file.resolve() == target.resolve() and is_replaceable(file, command)
            )
        if is_output and file not in named:
            logger.warning("skipped %s: it is this command's output", file)
        else:
            kept.append(file)
    return kept


def _is_standard_output(file: Path) -> bool:
    try:
        return file.is_file() and os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):  # standard output need not be a file at all
        return False


class ResumableOutput:
    """Rows gather in a file beside `path` that is named for `key`, a `fingerprint`.

    Each follows a checksum of its input line, and a new run keeps those that still match, so a
    changed input is safe too. The rows become `path` once they are complete.
    """

    def __init__(self, path: Path, key: str) -> None:
        if path.exists() and not path.is_file():
            raise DataError(f"{path}: the output must be a regular file, or - for standard output")
        self._path = path
        self._partial = Path(f"{path}.{key}.partial")

    def write(
        self, lines: Iterator[Line], predict: Predict, save: Callable[..., None] = write_file
    ) -> Iterator[Result]:
        """Yield every line's result, kept or new, and then `save` the path and all the rows."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(lock := Path(f"{self._path}.lock"), timeout=_LOCK_SECONDS):
                try:
                    yield from self._write(lines, predict, save)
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

    def _write(
        self, lines: Iterator[Line], predict: Predict, save: Callable[..., None]
    ) -> Iterator[Result]:
        self._partial.touch(0o600)  # the output may be private
        failures: set[bool] = set()
        changed_at = self._changed_at()
        with open(self._partial, "a+b") as stream:
            for result in _gather(stream, lines, predict):
                failures.add(result.failed)
                yield result
            is_useless = failures == {True} and self._path.exists()
            if self._changed_at() not in (None, changed_at):
                raise DataError(
                    f"{self._path}: it was changed during this run, and is left as it is. Move it"
                    " away, and the same command will go on from here"
                )
            if not is_useless:
                stream.seek(0)
                save(self._path, (entry.partition(b" ")[2].decode() for entry in stream))
        self._partial.unlink()
        if is_useless:
            raise DataError(f"{self._path}: every line failed, so it is left as it was")

    def _changed_at(self) -> Optional[int]:
        return self._path.stat().st_mtime_ns if self._path.exists() else None


def _gather(stream: IO[bytes], lines: Iterator[Line], predict: Predict) -> Iterator[Result]:
    remaining = yield from _keep_finished(stream, lines)
    for result in predict(remaining):
        stream.write(_checksum(result.source, result.failed) + b" " + result.output.encode())
        yield result


def _keep_finished(
    stream: IO[bytes], lines: Iterator[Line]
) -> Generator[Result, None, Iterator[Line]]:
    """Yield the rows that still hold, cut off the rest, and return the lines that are left."""
    stream.seek(0)
    size = 0
    for line in lines:
        entry = stream.readline()
        checksum, _, output = entry.partition(b" ")
        try:
            row = json.loads(output) if output.endswith(b"\n") else None
        except ValueError:
            row = None
        if row is None or checksum != _checksum(line, "error" in row):
            lines = chain([line], lines)
            break
        size += len(entry)
        yield Result(line, output.decode(), len(row.get("entities", ())), "error" in row)
    stream.truncate(size)
    return lines


def _checksum(line: Line, has_failed: bool) -> bytes:
    """A checksum of all that a row is made from. Only an error row says where its line is."""
    made_from = line if has_failed else line._replace(where="")
    return hashlib.sha256(json.dumps(made_from).encode()).hexdigest()[:16].encode()
