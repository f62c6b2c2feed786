"""Lets a killed run go on where it stopped, with no document lost or doubled."""

import hashlib
import json
import logging
import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, Optional

from filelock import FileLock, Timeout

from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.tagging.streaming import InputText, Result
from ner_reasoning.text.errors import DataError, PathOrStr, Paths

logger = logging.getLogger(__name__)

Predict = Callable[[Iterator[InputText]], Iterator[Result]]

# The workers of a killed run share its lock, and take a moment to exit after it.
_LOCK_SECONDS = 5


def fingerprint(files: Iterable[PathOrStr], arguments: Any) -> str:
    """Gives a short name that changes with a model's files or its settings."""
    # A Hugging Face model's name is no file, and stands for itself.
    paths = map(Path, files)
    stamps = [(f.stat().st_size, f.stat().st_mtime_ns) if f.exists() else str(f) for f in paths]
    described = json.dumps([stamps, arguments], sort_keys=True, default=repr)
    return hashlib.sha256(described.encode()).hexdigest()[:8]


def without_output(files: list[Path], given: Paths, output: PathOrStr) -> list[Path]:
    """Gives the `files` of the `given` folders and globs, less those that this command is writing.

    A finished output stays among them, since it cannot be told from an input of the same name.
    """
    named, target = set(map(Path, listed(given))), Path(output).absolute()
    unfinished = re.compile(re.escape(str(target)) + r"\.(lock|\w+\.partial)")
    kept = []
    for file in files:
        if output == "-":
            is_output = _is_standard_output(file)
            if is_output and file in named:
                raise DataError(f"{file}: this is also where the output goes")
        else:
            is_output = bool(unfinished.fullmatch(str(file.absolute())))
        if is_output and file not in named:
            logger.warning("skipped %s: it is this command's output", file)
        else:
            kept.append(file)
    return kept


def _is_standard_output(file: Path) -> bool:
    try:
        return file.is_file() and os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):  # Standard output need not be a file at all.
        return False


class ResumableOutput:
    """Gathers rows in a file beside `path` that is named for `key`, a `fingerprint`.

    The rows become `path` once they are complete.
    """

    def __init__(self, path: Path, key: str) -> None:
        if path.exists() and not path.is_file():
            raise DataError(f"{path}: the output must be a regular file, or - for standard output")
        self._path = path
        self._partial = Path(f"{path}.{key}.partial")

    def write(
        self, inputs: Iterator[InputText], predict: Predict, save: Callable[..., None] = write_file
    ) -> Iterator[Result]:
        """Yields every input's result, kept or new, and then saves the rows under the path."""
        failed_flags: set[bool] = set()
        with locked(self._path, Path(f"{self._path}.lock")):
            changed_at = self._changed_at()
            for result in resumed(self._partial, inputs, predict):
                failed_flags.add(result.failed)
                yield result
            if self._changed_at() not in (None, changed_at):
                raise DataError(
                    f"{self._path}: it was changed during this run, and is left as it is. Move it"
                    " away, and the same command will go on from here"
                )
            if failed_flags == {True} and self._path.exists():
                self._partial.unlink()
                raise DataError(f"{self._path}: every line failed, so it is left as it was")
            with open(self._partial, "rb") as entries:
                save(self._path, (entry.partition(b" ")[2].decode() for entry in entries))
            self._partial.unlink()

    def _changed_at(self) -> Optional[int]:
        return self._path.stat().st_mtime_ns if self._path.exists() else None


@contextmanager
def locked(output: PathOrStr, lock: Path) -> Iterator[None]:
    """Keeps other runs from writing the output, and explains a failure to write it."""
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=_LOCK_SECONDS):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows cannot delete it while it is held.
                    lock.unlink()
    except Timeout:
        raise DataError(f"{output}: another run is writing this") from None
    except OSError as error:
        raise DataError(
            f"{output}: cannot be written: {error.strerror or error}. The same command will go on"
            " from here"
        ) from None


def resumed(journal: Path, inputs: Iterator[InputText], predict: Predict) -> Iterator[Result]:
    """Yields the results that the journal holds, and then adds those of the other inputs.

    Each row follows a checksum of its input, so a row whose input has changed is made anew.
    """
    journal.touch(0o600)  # The output may be private.
    with open(journal, "a+b") as stream:
        remaining = yield from _keep_finished(stream, inputs)
        for result in predict(remaining):
            stream.write(_checksum(result.source, result.failed) + b" " + result.output.encode())
            stream.flush()
            yield result


def _keep_finished(
    stream: IO[bytes], inputs: Iterator[InputText]
) -> Generator[Result, None, Iterator[InputText]]:
    """Yields the rows that still hold, cuts off the rest, and returns the inputs that are left."""
    stream.seek(0)
    size = 0
    for item in inputs:
        entry = stream.readline()
        checksum, _, output = entry.partition(b" ")
        try:
            row = json.loads(output) if output.endswith(b"\n") else None
        except ValueError:
            row = None
        if row is None or checksum != _checksum(item, "error" in row):
            inputs = chain([item], inputs)
            break
        size += len(entry)
        yield Result.of(item, row)
    stream.truncate(size)
    return inputs


def _checksum(item: InputText, has_failed: bool) -> bytes:
    """Hashes all that a row is made from. The input's place counts only if an error names it."""
    made_from = [vars(item.document), item.kept, has_failed and item.where, item.refusal]
    return hashlib.sha256(ascii(made_from).encode()).hexdigest()[:16].encode()
