"""Writes a run's output as a folder of numbered files, as one file, or as rows.

Copies gather in a folder of unfinished work, and take their places only when all are written.
"""

import mimetypes
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Optional, Union

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.kinds import KINDS, suffix_of
from ner_reasoning.files.saving import JSONL_ENDINGS, SYSTEM_FILES, replacing, write_file
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.tagging.resumable import locked
from ner_reasoning.text.errors import DataError

_NUMBERED = re.compile(r"\d{4,}\.\w+")
_ANY_TEXT = "surrogatepass"  # JSON may hold half of a pair of surrogates.
_UNFINISHED = ".redact.partial"


class Output:
    def __init__(self, name: str, as_text: bool = False) -> None:
        self.name, self.path, self.form = name, Path(name).resolve(), _form_of(name)
        is_text_file = self.form == "file" and self.path.suffix.lower() in (".txt", ".md")
        if as_text and self.form == "file" and not is_text_file:
            raise DataError("with --as-text, OUT must be a folder, or end in .txt or .jsonl")
        self.is_text = as_text or is_text_file or self.form == "rows"
        # The work is inside a folder, whose parent may be another disk, as a Docker volume's is.
        is_folder = self.form == "folder"
        self.work = self.path / _UNFINISHED if is_folder else Path(f"{self.path}{_UNFINISHED}")
        if is_folder:
            self._earlier_copies()

    @contextmanager
    def opened(self, fingerprint: str) -> Iterator[Path]:
        """Gives the journal of the run, which alone is left if the run does not end."""
        is_new = not self.path.exists()
        if self.name == "-":
            self.work = Path(tempfile.mkdtemp())
        journal, is_done = self.work / f"{fingerprint}.journal", False
        self._copies = self.work / "copies"
        self._added: list[Path] = []
        try:
            with locked(self.name, self.work / "lock"):
                self.work.chmod(0o700)
                try:
                    shutil.rmtree(self._copies, ignore_errors=True)
                    self._copies.mkdir()
                    with open(self._copies / "rows", "w", encoding="utf-8", newline="") as rows:
                        self._rows = sys.stdout if self.name == "-" else rows
                        yield journal
                    is_done = True
                finally:
                    shutil.rmtree(self._copies, ignore_errors=True)
                    for file in self.work.glob("*.journal"):
                        if is_done or self.name == "-" or not file.stat().st_size:
                            file.unlink()
        finally:
            with suppress(OSError):  # A folder that still holds something stays.
                self.work.rmdir()
                if is_new:
                    self.path.rmdir()

    def stem_of(self, number: int) -> Path:
        """Says where a document's copy is written, less its suffix."""
        return self._copies / f"{number:04}"

    def add(self, number: int, copy: Union[Path, str]) -> Optional[str]:
        """Takes a checked copy or a text, and gives the name that its file will have."""
        if self.form == "rows":
            text = copy if isinstance(copy, str) else copy.read_bytes().decode(errors=_ANY_TEXT)
            self._rows.write(json_line({"id": number, "text": text}))
            return None
        if isinstance(copy, str):
            text, copy = copy, self.stem_of(number).with_suffix(".txt")
            copy.write_bytes(text.encode(errors=_ANY_TEXT))
        if self.form == "file" and not self.is_text and _type_of(copy) != _type_of(self.path):
            raise Refusal(f"its copy is a {copy.suffix} file, so OUT must end in that or in .txt")
        self._added.append(copy)
        return copy.name if self.form == "folder" else self.path.name

    def refuse(self, number: int, cause: str) -> None:
        if self.form == "rows":
            self._rows.write(json_line({"id": number, "error": cause}))

    def remove_earlier(self) -> None:
        """Removes what `--force` replaces, so that old copies never stand beside a new key."""
        if self.form == "folder":
            for file in self._earlier_copies():
                file.unlink()
        elif self.name != "-" and self.path.is_file():
            self.path.write_bytes(b"")  # It keeps its mode.

    def publish(self) -> None:
        if self.form == "folder":
            for copy in self._added:
                copy.replace(self.path / copy.name)
        elif self.form == "file":
            with open(self._added[0], "rb") as copy_file, replacing(self.path) as file:
                shutil.copyfileobj(copy_file, file)
        elif self.name != "-":
            self._rows.flush()
            with open(self._copies / "rows", encoding="utf-8", newline="\n") as rows:
                write_file(self.path, rows)

    def _earlier_copies(self) -> list[Path]:
        """Refuses a folder with anything else in it, which would go out along with the copies."""
        files = [f for f in self.path.glob("*") if f.name not in (_UNFINISHED, *SYSTEM_FILES)]
        if not all(_NUMBERED.fullmatch(file.name) and file.is_file() for file in files):
            raise DataError(
                "OUT holds files that `redact` did not write; give it a folder of its own"
            )
        return files


def _type_of(file: Path) -> str:
    return mimetypes.guess_type(file)[0] or file.suffix.lower()


def _form_of(name: str) -> str:
    path, suffix = Path(name), suffix_of(name)
    if name.endswith(("/", "\\")) or (name != "-" and path.is_dir()):
        return "folder"
    if name == "-" or suffix in JSONL_ENDINGS:
        return "rows"
    if not (suffix or path.exists()):
        return "folder"
    if path.suffix.lower() in KINDS:
        return "file"
    raise DataError(
        "OUT must end in .jsonl, in .txt or as its one input does, or be a folder, which may"
        " end in /"
    )
