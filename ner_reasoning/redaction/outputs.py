"""The forms of the output: rows, a folder of numbered files, or one file.

Whatever is written is read back and checked, and takes its place only when the whole job is done.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, Optional, Union

from xopen import xopen

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents, suffix_of
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.redaction.redactor import Redacted
from ner_reasoning.redaction.sources import Source
from ner_reasoning.text.errors import DataError

_NUMBERED = re.compile(r"\d{4,}\.(docx|txt)")


class Written(NamedTuple):
    redacted: Redacted  # of a Word file, only the text that it shows
    counts: Counter[str]
    file: Optional[str] = None  # its name, if the document has one to itself


class Rows:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def write(self, source: Source, redacted: Redacted) -> Written:
        shown = source.shown(redacted)
        line = json_line({"id": source.number, "text": shown.text})
        shown.check(json.loads(line)["text"])
        self._stream.write(line)
        return Written(shown, source.left_out())

    def refuse(self, number: int, cause: str) -> None:
        self._stream.write(json_line({"id": number, "error": cause}))


class Files:
    """Numbered files in a folder, or the one file that is called `name`."""

    def __init__(self, folder: Path, pictures: bool, name: Optional[str] = None) -> None:
        self._folder, self._pictures, self._name = folder, pictures, name

    def write(self, source: Source, redacted: Redacted) -> Written:
        name = self._name or f"{source.number:04}.{'docx' if source.is_word else 'txt'}"
        file = self._folder / name
        try:
            if file.suffix.lower() == ".docx":
                return self._write_word(file, source, redacted)
            shown = source.shown(redacted)
            file.write_bytes(shown.text.encode(errors="surrogatepass"))
            shown.check(file.read_bytes().decode(errors="surrogatepass"))
            return Written(shown, source.left_out(), name)
        except DataError:
            file.unlink(missing_ok=True)
            raise

    def refuse(self, number: int, cause: str) -> None:
        """A document that is refused has no file."""

    def _write_word(self, file: Path, source: Source, redacted: Redacted) -> Written:
        if not source.is_word:
            raise DataError("only a Word file comes back as one; write .txt or .jsonl")
        with source.file.open("rb") as original, file.open("w+b") as copy:
            word = next(
                open_documents(
                    original, source.file.name, FileOptions(keep_pictures=self._pictures)
                )
            )
            write_checked(word, redacted.replacements, copy)
        counts = Counter({kind.plural: count for kind, count in word.left_out.items()})
        return Written(redacted, counts, file.name)


def form_of(output: str) -> str:
    """One of "rows", "file" and "folder"."""
    suffix = suffix_of(output)
    if output == "-" or suffix in (".jsonl", ".json", ".ndjson"):
        return "rows"
    if (
        output.endswith(("/", "\\"))
        or Path(output).is_dir()
        or not (suffix or Path(output).exists())
    ):
        return "folder"
    if Path(output).suffix.lower() in (".docx", ".txt", ".md"):
        return "file"
    raise DataError("OUT must end in .jsonl, .docx or .txt, or be a folder, which may end in /")


def numbered_files(folder: Path) -> list[Path]:
    """Those of an earlier run. Anything else in the folder would be published along with ours."""
    files = [file for file in folder.glob("*") if file.name != ".DS_Store"]
    if not all(_NUMBERED.fullmatch(file.name) and file.is_file() for file in files):
        raise DataError("OUT holds files that `redact` did not write; give it a folder of its own")
    return files


@contextmanager
def open_output(output: str, pictures: bool) -> Iterator[Union[Rows, Files]]:
    path, form = Path(output).resolve(), form_of(output)
    if output == "-":
        yield Rows(sys.stdout)
    elif form == "rows":
        with staged(path) as partial, xopen(partial, "wt", threads=0, newline="") as stream:
            yield Rows(stream)
    elif form == "file":
        with staged(path) as partial:
            yield Files(partial.parent, pictures, path.name)
    else:
        with _folder_beside(path) as folder:
            yield Files(folder, pictures)
            for earlier in numbered_files(path):
                earlier.unlink()
            path.mkdir(exist_ok=True)
            for file in folder.iterdir():
                file.replace(path / file.name)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A place for a file that nobody else can reach, and that becomes `path` if all goes well."""
    with _folder_beside(path) as folder:
        yield folder / path.name
        if (folder / path.name).exists():
            (folder / path.name).replace(path)


@contextmanager
def _folder_beside(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", ".", path.parent) as folder:
        yield Path(folder)
