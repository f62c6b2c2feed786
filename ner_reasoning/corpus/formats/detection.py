"""Finds the format of a corpus, by its name or else by its start."""

import re
from pathlib import Path

from ner_reasoning.corpus.formats import pubtator, webanno
from ner_reasoning.corpus.formats.column_rows import is_tagged
from ner_reasoning.corpus.formats.conll_variants import has_brackets
from ner_reasoning.corpus.formats.labelled_rows import has_labelled_rows
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.files.encodings import read_unchecked_text
from ner_reasoning.files.kinds import KINDS, SAVE_AS, suffix_by_start, suffix_of

# These formats always hold labels. JSON may or may not.
LABELLED = ("brat", "docbin", "pubtator", "webanno", "rows", "columns")

_BY_SUFFIX = {
    ".ann": "brat",
    ".spacy": "docbin",
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
}
_MAY_BE_A_CORPUS = (".txt", ".csv", ".tsv")
_BY_START = {
    # A column file can start with the token "{" or "[" too, but then a tag follows it.
    "json": re.compile(r'(\[\s*)?\{\s*"|\[\s*\[\s*"|\[\s*\]\s*$'),
    "webanno": webanno.START,
    "pubtator": pubtator.PASSAGE,
}
_START = 4096  # This counts characters.


def format_of(file: Path, options: ReadOptions) -> str:
    """Gives one of the formats above, or "document" for a file that holds no labels."""
    suffix = suffix_of(file.name)
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in {*KINDS, *SAVE_AS} and suffix not in _MAY_BE_A_CORPUS:
        return "document"
    start = read_unchecked_text(file, options.encoding, _START)
    for name, pattern in _BY_START.items():
        if pattern.match(start.lstrip()):
            return name
    if suffix_by_start(start):
        return "document"
    if has_labelled_rows(file, options):
        return "rows"
    if is_tagged(start.splitlines()) or has_brackets(start.splitlines(), options):
        return "columns"
    return "document"
