"""A redacted copy of a Word file.

Only the text that was read has been searched for names. So that text is kept, with its formatting,
and every other place that can hold words is emptied, whether a name was found in it or not.
"""

from collections import Counter
from pathlib import Path

from ner_reasoning.files.word.package import open_package
from ner_reasoning.files.word.text import read_text
from ner_reasoning.redaction.redactor import Redacted
from ner_reasoning.redaction.word.cleaning import clean
from ner_reasoning.redaction.word.packing import Packer
from ner_reasoning.redaction.word.replacing import write_replacements
from ner_reasoning.text.errors import DataError


def redact_word(
    path: Path, redacted: Redacted, keep_pictures: bool = True
) -> tuple[bytes, Redacted, Counter[str]]:
    """The new file, the redaction of the text that it shows, and counts of what else was done."""
    with open_package(path) as package:
        read = read_text(package)
        if read.text != redacted.original:
            raise DataError("the file changed while it was being redacted")
        shown = redacted.up_to(read.shown_length)
        write_replacements(read, shown.replacements)
        counts = clean(package, read, redacted.names)
        packer = Packer(package, keep_pictures)
        return packer.pack(), shown, counts + packer.counts
