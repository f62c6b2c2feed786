"""Writing a file whole or not at all, and never over an input or over someone's work.

A command knows its untouched work by a seal: a checksum of the command and of the file's name and
content, which is kept as the fraction of a second in the file's time of modification. So no record
lies beside the output or in the home folder. An edit, a copy, or a file system with coarser times
breaks the seal, and the file is then refused like any other.
"""

import hashlib
import os
import re
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from xopen import xopen

from ner_reasoning.text.errors import DataError, PathOrStr

_SECOND, _TICK = 10**9, 100  # in nanoseconds; Windows keeps no finer time than a tick
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_FORMAT_ENDING = re.compile(
    r"\.(ann|bz2|conll|[ct]sv|docx?|html?|(nd)?jsonl?|od[st]|parquet|pdf|"
    r"rtf|spacy|xlsx?|xml|xz|zip|zst)"
)
JSONL_ENDINGS = (".jsonl", ".json", ".ndjson")


@contextmanager
def claimed(
    output: PathOrStr, command: str, inputs: Iterable[PathOrStr] = (), force: bool = False
) -> Iterator[None]:
    """The rule for every output, a file or a folder of files, around the code that writes it.

    It is refused if it is among the `inputs`, or if it exists and is not the untouched work of
    `command`, unless `force` is set. What the block writes is then sealed as that command's.
    """
    refuse_to_overwrite(output, inputs)
    before = {path: path.stat() for path in _entries(output)}
    for path in before:
        if not (force or is_replaceable(path, command)):
            raise DataError(
                f"{path}: this exists, and is not this same command's untouched work, so it is left"
                " as it is. Choose another output, or replace it with --force"
            )
    yield
    for path in _entries(output):
        if path.is_file() and (path not in before or _was_written(path, before[path])):
            _seal(path, command)


def is_replaceable(path: Path, command: str) -> bool:
    """Whether the file is empty, or is just as the command left it."""
    if not path.is_file():
        return False
    status = path.stat()
    return status.st_size == 0 or status.st_mtime_ns % _SECOND == _seal_of(path, command)


def refuse_to_overwrite(output: PathOrStr, inputs: Iterable[PathOrStr]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    read = {_identity(path) for path in inputs if os.path.exists(path)}
    for path in [Path(output), *_entries(output)]:
        if path.exists() and not _is_device(path) and _identity(path) in read:
            raise DataError(f"{path}: this is also an input, and writing would destroy it")


def refuse_other_format(output: PathOrStr, endings: Iterable[str] = JSONL_ENDINGS) -> None:
    """Refuse a name that promises another format than the one with these `endings`."""
    ending, right = Path(str(output).lower().removesuffix(".gz")).suffix, list(endings)
    if _FORMAT_ENDING.fullmatch(ending) and ending not in right:
        raise DataError(f"{output}: this would be no {ending} file; end its name in {right[0]}")


def checksum(path: PathOrStr) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def write_file(path: PathOrStr, lines: Iterable[str]) -> None:
    """Write UTF-8, gzipped if the name ends in .gz."""
    with replacing(path) as file:
        if Path(path).suffix == ".gz":
            with xopen(file, "wb", threads=0, format="gz") as packed:
                packed.writelines(map(str.encode, lines))
        else:
            file.writelines(map(str.encode, lines))


def write_tar(path: PathOrStr, members: Mapping[str, Path]) -> None:
    """Write files and folders under these names, gzipped, with no sign of their owner."""

    def anonymous(header: tarfile.TarInfo) -> tarfile.TarInfo:
        header.uid = header.gid = header.mtime = 0
        header.uname = header.gname = ""
        return header

    with replacing(path) as file, tarfile.open("", "w:gz", file, compresslevel=1) as tar:
        for name, member in members.items():
            tar.add(member, name, filter=anonymous)


@contextmanager
def replacing(path: PathOrStr) -> Iterator[Any]:
    """A binary file that becomes `path` once it is whole. A failure leaves `path` as it was.

    The file keeps the mode of the one that it replaces, and a link is followed.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.partial")
    try:
        if _is_device(Path(path)):
            with open(path, "ab") as file:
                yield file
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic_save(str(target), part_file=partial.name, overwrite_part=True) as file:
                yield file
    except (OSError, UnicodeError) as error:
        with suppress(OSError):  # on a full disk, atomic_save fails before it has tidied up
            partial.unlink()
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"{path}: cannot be written: {cause}") from None


def _is_device(path: Path) -> bool:
    """Whether the path is written through and never replaced, as a pipe or /dev/stdout is."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or path.parent in _DEVICE_FOLDERS


def _entries(output: PathOrStr) -> list[Path]:
    """What an output consists of so far: a folder's visible entries, or the one file."""
    path = Path(output)
    if path.is_dir():
        return sorted(entry for entry in path.glob("[!.]*") if entry.exists())
    return [path] if path.is_file() and not _is_device(path) else []


def _identity(path: PathOrStr) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _was_written(path: Path, before: os.stat_result) -> bool:
    now = path.stat()
    return (now.st_ino, now.st_mtime_ns) != (before.st_ino, before.st_mtime_ns)


def _seal_of(path: Path, command: str) -> int:
    described = ascii((command, path.resolve().name, checksum(path)))
    return int(hashlib.sha256(described.encode()).hexdigest(), 16) * _TICK % _SECOND


def _seal(path: Path, command: str) -> None:
    with suppress(OSError):  # the work is saved all the same, and replacing it will need --force
        status = path.stat()
        # The time moves back by less than a second, and never into the future.
        step = (status.st_mtime_ns - _seal_of(path, command)) % _SECOND
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - step))
