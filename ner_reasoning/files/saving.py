"""Writes a file whole or not at all, and never over an input or over someone's work."""

import hashlib
import os
import re
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Optional

from boltons.fileutils import atomic_save
from xopen import xopen

from ner_reasoning.text.errors import DataError, PathOrStr

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_FORMAT_ENDING = re.compile(
    r"\.(ann|bz2|conll|[ct]sv|docx?|html?|(nd)?jsonl?|od[st]|parquet|pdf|"
    r"rtf|spacy|xlsx?|xml|xz|zip|zst)"
)
# The system and the file system put these in any folder.
SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")
JSONL_ENDINGS = (".jsonl", ".json", ".ndjson")


def check_output(output: PathOrStr, inputs: Iterable[PathOrStr] = (), force: bool = False) -> None:
    """Applies the rule for every output, a file or a folder of files, before it is written.

    It is refused if it is or holds one of the `inputs`, and unless `force` is set, if it exists
    and is not empty.
    """
    read = {_identity(path) for path in inputs if os.path.exists(path)}
    entries = _entries(output)
    for path in [Path(output), *entries]:
        if path.exists() and not _is_device(path) and _identity(path) in read:
            raise DataError(
                f"{path}: this is also an input, and writing would destroy it. Put the output"
                " outside the inputs"
            )
    if not force and any(path.is_dir() or path.stat().st_size for path in entries):
        raise DataError(
            f"{output}: this exists, so it is left as it is. Choose another output, or replace it"
            " with --force"
        )


def refuse_other_format(output: PathOrStr, endings: Iterable[str] = JSONL_ENDINGS) -> None:
    """Refuses a name that promises another format than the one with these `endings`."""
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
    """Writes UTF-8, gzipped if the name ends in .gz."""
    with replacing(path) as file:
        if Path(path).suffix == ".gz":
            with xopen(file, "wb", threads=0, format="gz") as packed:
                packed.writelines(map(str.encode, lines))
        else:
            file.writelines(map(str.encode, lines))


def write_tar(path: PathOrStr, members: Mapping[str, Path], level: int = 1) -> None:
    """Writes files and folders under these names, gzipped, with no sign of their owner."""

    def anonymous(header: tarfile.TarInfo) -> tarfile.TarInfo:
        header.uid = header.gid = header.mtime = 0
        header.uname = header.gname = ""
        return header

    with replacing(path) as file, tarfile.open("", "w:gz", file, compresslevel=level) as tar:
        for name, member in members.items():
            tar.add(member, name, filter=anonymous)


@contextmanager
def replacing(path: PathOrStr, mode: Optional[int] = None) -> Iterator[Any]:
    """Opens a binary file that becomes `path` once it is whole. A failure changes nothing.

    Without a `mode`, the file keeps that of the one that it replaces. A link is followed.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.partial")
    try:
        if _is_device(Path(path)):
            with open(path, "ab") as file:
                yield file
        elif os.path.ismount(target):  # Nothing can be renamed over a file that Docker mounted.
            with open(target, "wb") as file:
                yield file
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic_save(
                str(target), part_file=partial.name, overwrite_part=True, file_perms=mode
            ) as file:
                yield file
    except (OSError, UnicodeError) as error:
        with suppress(OSError):  # On a full disk, atomic_save fails before it has tidied up.
            partial.unlink()
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"{path}: cannot be written: {cause}") from None


def _is_device(path: Path) -> bool:
    """Says whether the path is written through and never replaced, as a pipe or /dev/stdout is."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or path.parent in _DEVICE_FOLDERS


def _entries(output: PathOrStr) -> list[Path]:
    """Lists what an output consists of so far: a folder's visible entries, or the one file."""
    path = Path(output)
    if path.is_dir():
        return [
            each for each in path.glob("[!.]*") if each.exists() and each.name not in SYSTEM_FILES
        ]
    return [path] if path.is_file() and not _is_device(path) else []


def _identity(path: PathOrStr) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino
