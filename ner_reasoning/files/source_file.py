"""Defines the one interface for a file that people save, whatever its kind."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple, Optional

from ner_reasoning.text.document import Offsets
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.replacements import Replacement
from ner_reasoning.text.wording import counted


@dataclass(frozen=True)
class FileOptions:
    encoding: Optional[str] = None  # It is that of a text that is not UTF-8 and does not say so.
    max_characters: int = 1_000_000
    keep_pictures: bool = False
    language: Optional[str] = None  # It is the model's, such as "en" or "zh", for OCR.
    # A private folder that lasts as long as the run, for work that is too slow to do twice.
    cache: Optional[Path] = None

    def check_length(self, characters: int) -> None:
        """Refuses a text that is too long. A reader may call this as it goes, to stop early."""
        if characters > self.max_characters:
            raise Refusal(
                f"the document has over {self.max_characters:,} characters; split it, or raise"
                " `max_characters`"
            )


class Refusal(DataError):
    """Says why a document cannot be read or written.

    The `cause` quotes nothing of the file, not even its name, since `redact` prints it. The
    `detail` and `where` may, and only the commands that print documents anyway show those.
    """

    def __init__(self, cause: str, detail: str = "", where: str = "") -> None:
        super().__init__(cause, detail, where)
        self.cause, self.detail, self.where = cause, detail, where

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.where, self.cause, self.detail)))

    def at(self, where: str) -> "Refusal":
        """Adds the file and the line, unless the refusal has a place already."""
        return Refusal(self.cause, self.detail, self.where or where)

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        """Turns any error into a refusal. A library's own message may quote the file."""
        if isinstance(error, Refusal):
            return error
        if isinstance(error, OSError) and error.strerror:
            return cls(error.strerror)
        if isinstance(error, ModuleNotFoundError):
            return cls(f"reading it needs the library {error.name}, which is not installed")
        return cls("it is damaged, encrypted or misnamed", str(error))


class NoTextColumn(Refusal):
    """Says that the rows of a table are no documents, so that it is read whole."""


class LeftOut(NamedTuple):
    """Names a kind of thing that the text or the copy lacks, in the words after its count."""

    singular: str  # An example is "hidden row was left out".
    plural: str  # An example is "hidden rows were left out".
    is_unread: bool = False  # A reader sees it and the text lacks it, so `tag` gives an error row.

    @classmethod
    def named(cls, singular: str, plural: str = "", is_unread: bool = False) -> "LeftOut":
        """Makes the usual words for a thing. `plural` is for a name that takes no plain "s"."""
        plural = plural or f"{singular}s"
        return cls(f"{singular} was left out", f"{plural} were left out", is_unread)

    def sentence(self, count: int) -> str:
        return counted(count, self.singular, self.plural)


class TableColumn(NamedTuple):
    """Holds the stretches of the text that are a table's column, and what stands above them."""

    heading: str
    cells: list[Offsets]


class Box(NamedTuple):
    """Holds an area that a person drew, in fractions of the page as shown, from its top left."""

    page: int  # It counts from 1.
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def checked(cls, numbers: Sequence[float]) -> "Box":
        """Reads a box that came as JSON."""
        if len(numbers) == 5 and type(numbers[0]) is int and {*map(type, numbers)} <= {int, float}:
            box = cls(numbers[0], *numbers[1:])
            if box.page > 0 and 0 <= box.left < box.right <= 1 and 0 <= box.top < box.bottom <= 1:
                return box
        raise DataError("a box is a page's number, and its left, top, right and bottom from 0 to 1")


class SourceFile(ABC):
    """Holds one document of a file, which is read when it is made.

    Its `file` can seek, and stays open for as long as the document is used.
    """

    # Whether a copy reads back letter for letter, whitespace aside. A page of pixels does not.
    is_exact = True
    has_pages = False  # Whether it is a PagedFile.

    def __init__(self, file: IO[bytes], suffix: str, options: FileOptions) -> None:
        self.file, self.options = file, options
        self.suffix = suffix  # A kind whose copy has another suffix sets that one.
        self.left_out: Counter[LeftOut] = Counter()  # Both `read` and `write` add to it.
        self.columns: list[TableColumn] = []
        self.fixed: list[Offsets] = []  # These are syntax, such as "From: ", and are never hidden.
        self.boxes: Sequence[Box] = ()  # The caller sets them, and a kind with pages blanks them.
        self.text = self.read()
        options.check_length(len(self.text))

    @classmethod
    def split(cls, file: IO[bytes], suffix: str) -> Iterator[IO[bytes]]:
        """Yields the bytes of each document, for a file that holds several, as a mailbox does."""
        yield file

    @abstractmethod
    def read(self) -> str:
        """Gives the text that a reader sees. A blank line sets paragraphs and cells apart."""

    def locate(self, span: Offsets) -> str:
        """Says where a span of the text is, such as "page 3", in words that quote nothing."""
        return ""

    @abstractmethod
    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        """Writes a copy that holds only what was read, with these replacements in its text.

        They are in order, apart, and outside what is `fixed`, and none crosses a blank line. It is
        called once, through `write_checked`.
        """

    def with_repeats(self, replacements: Sequence[Replacement]) -> list[Replacement]:
        """Adds those that the `text` needs if it is itself published, and not a copy of the file.

        A table's text repeats each heading as a `fixed` label, and a heading may be a name.
        """
        return list(replacements)

    def read_back(self, copy: IO[bytes]) -> str:
        """Gives the text of what `write` wrote, which is in no other encoding than UTF-8."""
        return type(self)(copy, self.suffix, replace(self.options, encoding=None)).text
