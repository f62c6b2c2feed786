"""Writing a file, whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from boltons.fileutils import atomic_save
from xopen import xopen

from ner_reasoning.corpus.errors import DataError, PathOrStr


def refuse_to_overwrite(output: PathOrStr, inputs: Iterable[PathOrStr]) -> None:
    if os.path.exists(output) and any(
        os.path.exists(i) and os.path.samefile(i, output) for i in inputs
    ):
        raise DataError(f"{output}: this is also an input, and writing would destroy it")


def write_file(path: PathOrStr, lines: Iterable[str]) -> None:
    """Write UTF-8, gzipped if the name ends in .gz."""
    with replacing(path) as file:
        if Path(path).suffix == ".gz":
            with xopen(file, "wb", threads=0, format="gz") as packed:
                packed.writelines(map(str.encode, lines))
        else:
            file.writelines(map(str.encode, lines))


@contextmanager
def replacing(path: PathOrStr) -> Iterator[Any]:
    """A binary file that becomes `path` once it is whole. A failure leaves `path` as it was."""
    path = Path(path)
    # A link or a device, such as /dev/stdout, is written through and never replaced.
    is_device = path.is_symlink() or (path.exists() and not path.is_file())
    partial = Path(f"{path}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            open(path, "wb")
            if is_device
            else atomic_save(str(path), part_file=partial.name, overwrite_part=True)
        ) as file:
            yield file
    except (OSError, UnicodeError) as error:
        with suppress(OSError):  # on a full disk, atomic_save fails before it has tidied up
            partial.unlink()
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"{path}: cannot be written: {cause}") from None
