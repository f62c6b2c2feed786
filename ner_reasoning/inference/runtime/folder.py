"""Reads and writes an export's files: a description in JSON, arrays and graphs, but no pickle."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ner_reasoning.files.saving import replacing, write_file
from ner_reasoning.text.errors import DataError, PathOrStr

# Raise this with any change to what a key means, keep reading the old, and add an export to
# fixtures/exports/.
FORMAT_VERSION = 3  # Each only adds keys and inputs to the one before.
DESCRIPTION, ARRAYS = "export.json", "arrays.npz"
_EXPORT_FILE = re.compile(rf"{DESCRIPTION}|{ARRAYS}|graph\d+\.onnx")
# No word of a vocabulary ends in a space, so none is taken for these.
_ARRAY, _GRAPH = "array ", "graph "


def is_export(path: PathOrStr) -> bool:
    return Path(path, DESCRIPTION).is_file()


def export_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if _EXPORT_FILE.fullmatch(file.name))


def copy_export(source: Path, target: Path) -> None:
    """Puts an export in place of any in the folder `target`, whose other files stay."""
    files = export_files(source)
    if is_export(target):
        # The description is emptied first and written last, so that a mix of two never loads.
        write_file(target / DESCRIPTION, [])
        for file in export_files(target):
            if not (source / file.name).exists():
                file.unlink()
    for file in sorted(files, key=lambda file: file.name == DESCRIPTION):
        with open(file, "rb") as original, replacing(target / file.name) as copy:
            shutil.copyfileobj(original, copy)


def write_export(description: dict[str, Any], folder: Path) -> None:
    """Among its values, arrays and graphs (as bytes) go to files of their own."""
    arrays: dict[str, Any] = {}
    graphs: list[str] = []

    def set_aside(value: Any) -> dict[str, str]:
        if isinstance(value, bytes):
            graphs.append(f"graph{len(graphs)}.onnx")
            (folder / graphs[-1]).write_bytes(value)
            return {_GRAPH: graphs[-1]}
        arrays[name := f"array{len(arrays)}"] = np.ascontiguousarray(value)
        return {_ARRAY: name}

    text = json.dumps({"format_version": FORMAT_VERSION, **description}, default=set_aside)
    np.savez(folder / ARRAYS, **arrays)
    (folder / DESCRIPTION).write_text(text)


def read_export(folder: Path) -> dict[str, Any]:
    """Gives the description, with its arrays, and a path for each graph."""

    def fetch(value: dict[str, Any]) -> Any:
        if _GRAPH in value:
            return folder / Path(value[_GRAPH]).name
        return arrays[value[_ARRAY]] if _ARRAY in value else value

    try:
        content = (folder / DESCRIPTION).read_bytes()
        if (version := json.loads(content)["format_version"]) > FORMAT_VERSION:
            raise DataError(
                f"{folder}: this export has format version {version}, and this ner-reasoning reads"
                f" up to {FORMAT_VERSION}: upgrade ner-reasoning"
            )
        with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
            description = json.loads(content, object_hook=fetch)
    except DataError:
        raise
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise damaged(folder, error) from None
    del description["format_version"]
    return description


def damaged(path: Path, error: Exception) -> DataError:
    return DataError(f"{path}: the export is damaged or incomplete: {error!s:.200}")
