"""Redacts a table or a mail by a list of names, with no model."""

import re
from io import BytesIO

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.text.replacements import Replacement
from tests.helpers import INPUTS

SAMPLES = INPUTS / "sheets_and_mail"


def opened(name, content=None, **options):
    content = (SAMPLES / name).read_bytes() if content is None else content
    (source,) = open_documents(BytesIO(content), name, FileOptions(**options))
    return source


def replacements_of(source, *names):
    """Hides each mention outside what is fixed. The first name is [X 1]."""
    return sorted(
        Replacement(*match.span(), name, "X", f"[X {number}]")
        for number, name in enumerate(names, start=1)
        for match in re.finditer(re.escape(name), source.text)
        if not any(start <= match.start() < end for start, end in source.fixed)
    )


def copy_of(source, *names):
    write_checked(source, replacements_of(source, *names), copy := BytesIO())
    return copy.getvalue()


def counts(source):
    return {kind.singular.partition(" was ")[0]: count for kind, count in source.left_out.items()}
