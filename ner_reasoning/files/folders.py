"""Lists the files of a folder or a glob."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.text.errors import DataError, PathOrStr

# The system, Office, brat and our own unfinished runs leave these beside the documents.
_NO_DOCUMENT = re.compile(
    r"\..*|__MACOSX|~\$.*|thumbs\.db|desktop\.ini|.*\.partial"
    r"|(annotation|visual|tools|kb_shortcuts)\.conf",
    re.I,
)


def found_files(path: PathOrStr) -> tuple[list[Path], list[Path]]:
    """Gives the files of a file, a folder or a glob, and those that are passed over.

    A folder that cannot be listed and a broken link are among the files, for `check_readable`.
    """
    path = Path(path)
    if os.path.isdir(path):
        found = list(_walk(path, set()))
    elif os.path.exists(path):
        # The shell's *.docx names Word's lock files too.
        return ([], [path]) if path.name.startswith("~$") else ([path], [])
    elif not (found := _matches(path)):
        raise DataError(f"{path}: no such file or folder")
    kept = {file for file in found if not _is_passed_over(file)}
    return sorted(kept), sorted(set(found) - kept)


def check_readable(file: Path) -> None:
    if os.path.isdir(file):
        raise Refusal("this folder cannot be read", where=str(file))
    if not os.path.exists(file):
        raise Refusal("it is a broken link, or its folder cannot be read", where=str(file))


def _walk(folder: Path, visited: set[str]) -> Iterator[Path]:
    """Follows links, and lists no folder twice."""
    if os.path.realpath(folder) in visited:
        return
    visited.add(os.path.realpath(folder))
    if (entries := _entries(folder)) is None:
        yield folder
        return
    for entry in entries:
        is_entered = os.path.isdir(entry) and not _NO_DOCUMENT.fullmatch(entry.name)
        yield from _walk(entry, visited) if is_entered else [entry]


def _entries(folder: Path) -> Optional[list[Path]]:
    """Puts links last, so that a file keeps its real path. Gives None if it cannot list them."""
    try:
        return sorted(folder.iterdir(), key=lambda entry: (os.path.islink(entry), entry))
    except OSError:
        return None


def _matches(pattern: Path) -> list[Path]:
    """A folder that exists is meant as it is written, and so are brackets that match as such."""
    root = next(folder for folder in pattern.parents if os.path.isdir(folder))
    rest = str(pattern.relative_to(root))
    names = glob.glob(rest.replace("[", "[[]"), root_dir=root, recursive=True)
    found = [root / name for name in names or glob.glob(rest, root_dir=root, recursive=True)]
    if not rest.startswith("**"):
        return found
    # A glob says nothing of the folders that it cannot list.
    unlisted = [f for f in _walk(root, set()) if os.path.isdir(f) and not _is_passed_over(f)]
    return [file for file in found if not os.path.isdir(file)] + unlisted


def _is_passed_over(file: Path) -> bool:
    if _NO_DOCUMENT.fullmatch(file.name):
        return True
    if os.path.isdir(file):  # A glob matched it.
        return _entries(file) is not None
    return os.path.exists(file) and not os.path.isfile(file)  # It is a pipe or a device.
