"""Writes a redacted copy of any kind of file, and reads it back before it is kept."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from sys import maxsize
from typing import IO

from ner_reasoning.files.source_file import Refusal, SourceFile
from ner_reasoning.text.replacements import Replacement, replaced

# Chinese has no spaces, so each of its characters counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def write_checked(source: SourceFile, replacements: Sequence[Replacement], copy: IO[bytes]) -> None:
    """Writes to `copy`, which is empty and can be read. After a refusal it must be thrown away."""
    source.write(replacements, copy)
    copy.seek(0)
    # Placeholders may be longer than the names, and take the copy past the limit.
    source.options = replace(source.options, max_characters=maxsize)
    written, expected = source.read_back(copy), replaced(source.text, replacements)
    if source.is_exact:
        if "".join(written.split()) != "".join(expected.split()):
            raise Refusal("its copy does not read as the redacted text, so it was not kept")
    else:
        surplus = Counter(_WORD.findall(written)) - Counter(_WORD.findall(expected))
        if any(word in surplus for each in replacements for word in _WORD.findall(each.text)):
            raise Refusal("a hidden word is still in its copy, so it was not kept")
