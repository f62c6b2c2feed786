"""Reads the values of JSON, contact cards and calendars as lines, and keeps their syntax."""

import json
import quopri
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Optional, Union

from more_itertools import constrained_batches

from ner_reasoning.files.encodings import decoded
from ner_reasoning.files.pieces import Pieces
from ner_reasoning.files.source_file import LeftOut, Refusal, SourceFile, TableColumn
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, replaced, within

BINARY = LeftOut.named("picture or attachment of a card", "pictures or attachments of cards")

_JSON_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[a-zA-Z]+|[^"\w-]+|.')
_PROPERTY = re.compile(r'(?:[\w-]+\.)?([A-Za-z\d-]+)((?:;(?:"[^"]*"|[^";:])*)*):(.*)', re.S)
_PARAMETER = re.compile(r';(?:([\w-]+)=)?((?:"[^"]*"|[^";])*)')
_COMPONENT = re.compile(r"((?:\\.|[^\\;])+)|;", re.S)
# A model knows these fields by what a person would call them.
_HEADINGS = {
    **dict.fromkeys(("N", "FN", "NICKNAME", "CN"), "Name"),
    "ADR": "Address",
    "LABEL": "Address",
    "BDAY": "Date of birth",
    "ORG": "Company",
    "TEL": "Phone",
    "EMAIL": "Email",
    "NOTE": "Note",
}
_OF_THE_FORMAT = re.compile(r"BEGIN|END|VERSION|DT\w+|RRULE|TZOFFSET\w+|REV|CREATED|LAST-MODIFIED")
_KNOWN_PARAMETER = re.compile(
    r"((type|value|pref|role|partstat|rsvp|cutype)=)?((cell|home|work|voice|fax|internet|pref|uri"
    r"|text|date|date-time|true|false|accepted|declined|tentative|needs-action|chair|individual"
    r"|req-participant|opt-participant|\d),?)+",
    re.I,
)


class _StructuredFile(SourceFile):
    def read(self) -> str:
        self._pieces = Pieces(self.options)
        self._cells: dict[str, list[Offsets]] = {}
        # This holds syntax, and each value's offsets, its source and the way to write it anew.
        self._copy: list[Union[str, tuple[Offsets, str, Callable[[str], str]]]] = []
        self._parse(decoded(self.file, self.options.encoding))
        self.columns = [TableColumn(*column) for column in self._cells.items()]
        return self._pieces.joined()

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        pieces = []
        for item in self._copy:
            if not isinstance(item, str):
                (start, end), item, encode = item
                if inside := within(replacements, start, end):
                    item = encode(replaced(self.text[start:end], inside))
            pieces.append(item)
        target.write(self._finished("".join(pieces)).encode(errors="backslashreplace"))

    @abstractmethod
    def _parse(self, content: str) -> None:
        """Adds all of the content, as syntax and as values."""

    def _finished(self, copy: str) -> str:
        return copy

    def _add_syntax(self, source: str, shown: str = "") -> None:
        self._copy.append(source)
        if shown:
            self.fixed.append(self._show(shown))

    def _add_value(
        self, source: str, shown: str, encode: Callable[[str], str], heading: Optional[str] = None
    ) -> None:
        self._copy.append((span := self._show(shown), source, encode))
        if heading:
            self._cells.setdefault(heading, []).append(span)

    def _show(self, text: str) -> Offsets:
        return self._pieces.add(text, separator="")


class JsonFile(_StructuredFile):
    """Reads one value or several, as JSONL has. A key may be a name, so keys are read too."""

    def _parse(self, content: str) -> None:
        _check_json(content)
        key = None
        for token in _JSON_TOKEN.finditer(content):
            if token[2]:
                key = json.loads(token[1])
                self._add_value(token[1], key, _as_json)
                self._add_syntax(token[2], ": ")
            elif token[1] or token[0].lstrip("-")[:1].isdigit():
                shown = json.loads(token[1]) if token[1] else token[0]
                self._add_value(token[0], shown, _as_json, key and key.replace("_", " "))
                self._add_syntax("", "\n")
            elif token[0].isalpha():  # It is true, false or null.
                self._add_syntax(token[0], token[0] + "\n")
            else:
                self._add_syntax(token[0], "\n" if {"{", "}"} & set(token[0]) else "")
                key = None if {"{", "}", "]"} & set(token[0]) else key


class CardFile(_StructuredFile):
    """Reads vCard and iCalendar, which have one syntax."""

    def _parse(self, content: str) -> None:
        for number, line in _unfolded(content):
            if not (found := _PROPERTY.fullmatch(line)):
                raise Refusal(f"its line {number} is no property of a contact card or a calendar")
            name, value = found[1].upper(), found[3]
            parameters = [(key.upper(), given) for key, given in _PARAMETER.findall(found[2])]
            is_binary = any(given.upper() in ("B", "BASE64") for _, given in parameters)
            if is_binary or value.startswith("data:"):
                self.left_out[BINARY] += 1
                continue
            if _is_quoted_printable(line):
                charset = dict(parameters).get("CHARSET", "utf-8")
                value = quopri.decodestring(value.encode()).decode(charset)
                value = re.sub(r"\r\n?|\n", r"\\n", value)
            heading = _HEADINGS.get(name, name)
            self._add_syntax(name, f"{heading}: ")
            self._add_parameters(parameters)
            self._add_syntax(":")
            if _OF_THE_FORMAT.fullmatch(name) and re.fullmatch(r"[A-Z\d.:;=,+-]*", value):
                self._add_syntax(value, value)
            else:
                self._add_components(value, heading)
            self._add_syntax("\r\n", "\n\n" if name == "END" else "\n")

    def _add_parameters(self, parameters: list[tuple[str, str]]) -> None:
        for key, given in parameters:
            start = f";{key}=" if key else ";"
            if _KNOWN_PARAMETER.fullmatch(start[1:] + given):
                self._add_syntax(start + given)
            elif key not in ("CHARSET", "ENCODING") and given.upper() != "QUOTED-PRINTABLE":
                self._add_syntax(start, "(")
                self._add_value(given, given.strip('"'), '"{}"'.format, _HEADINGS.get(key))
                self._add_syntax("", ") ")

    def _add_components(self, value: str, heading: str) -> None:
        gap = ""
        for part in _COMPONENT.finditer(value):
            if not part[1]:
                self._add_syntax(";")
                continue
            self._add_syntax("", gap)
            shown = re.sub(r"\\(.)", lambda m: "\n" if m[1] in "nN" else m[1], part[1])
            self._add_value(part[1], shown, _as_card_text, heading)
            gap = ", "

    def _finished(self, copy: str) -> str:
        """Folds each line at 75 bytes, as the formats ask."""
        lines = (
            constrained_batches(line, 74, get_len=lambda character: len(character.encode()))
            for line in copy.split("\r\n")
        )
        return "\r\n".join("\r\n ".join(map("".join, pieces)) for pieces in lines)


def _check_json(content: str) -> None:
    decoder, position, filler = json.JSONDecoder(), 0, re.compile(r"\S")
    while start := filler.search(content, position):
        try:
            position = decoder.raw_decode(content, start.start())[1]
        except json.JSONDecodeError as error:
            raise Refusal(f"its line {error.lineno} is not valid JSON: {error.msg}") from None


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _as_card_text(text: str) -> str:
    return re.sub(r"([\\;,])", r"\\\1", text).replace("\n", "\\n")


def _unfolded(content: str) -> Iterator[tuple[int, str]]:
    """Yields each property as one line, with the number of its first."""
    first, pieces = 0, list[str]()
    for number, line in enumerate([*re.split(r"\r\n?|\n", content), ""], start=1):
        if pieces and pieces[-1].endswith("=") and _is_quoted_printable(pieces[0]):
            pieces[-1:] = [pieces[-1][:-1], line]
        elif pieces and line[:1] in (" ", "\t"):
            pieces.append(line[1:])
        else:
            if "".join(pieces).strip():
                yield first, "".join(pieces)
            first, pieces = number, [line]


def _is_quoted_printable(line: str) -> bool:
    return "QUOTED-PRINTABLE" in line.partition(":")[0].upper()
