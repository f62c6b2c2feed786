"""Documents written with their entities in brackets: "[Oslo|LOC]". The label is PER if none."""

import re

from ner_reasoning import Document
from ner_reasoning.text.document import Span

_MARK = re.compile(r"\[([^\[\]|]+)(?:\|(\w+))?\]")


def document_of(marked, **fields):
    text, spans, position = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        spans.append(Span(len(text), len(text) + len(mark[1]), mark[2] or "PER"))
        text, position = text + mark[1], mark.end()
    document = Document(text + marked[position:], **fields)
    document.add_entities(spans)
    return document


def unmarked(marked):
    """Braces mark the entities that are yet to be found: the text before, and the text after."""
    before = re.sub(r"\{([^{}|]+)(\|\w+)?\}", r"\1", marked)
    return before, marked.replace("{", "[").replace("}", "]")
