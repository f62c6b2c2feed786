"""Keeps splitting 1, for the models that were trained with it. Never change what it gives."""

import re
from functools import lru_cache
from typing import Any

from ner_reasoning.text.characters import GAP, fold_width
from ner_reasoning.text.document import Offsets, Sentence
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting.choices import Choices

# spaCy's affix rules are quadratic in a chunk's length, so longer chunks get a plain split.
_MAX_CHUNK = 256
# spaCy never forgets a string; a new tokenizer at this size keeps memory flat on a stream.
_MAX_STRINGS = 50_000

_NEWLINE = "(?:\r\n|\r(?!\n)|[\n\x0b\x0c\x85\u2028])"
_BLANK_LINE = f"\u2029|{_NEWLINE}[^\\S\r\n\x0b\x0c\x85\u2028]*{_NEWLINE}"
_CLOSERS = "\"'”’»)\\]}）」』】》〉"
_CHINESE_END = f"[。｡！？!?][。｡！？!?{_CLOSERS}]*"
_CHUNK = re.compile(f"[^{GAP}]+")
_ACCENTED = re.compile(r"\w[\u0300-\u036f]+")
_STOP = re.compile("[.。]|[.!?]*[!?][.!?]*")


def split(text: str, choices: Choices) -> list[Sentence]:
    boundary = f"\u2029|{_NEWLINE}" if choices.split_on_newline else _BLANK_LINE
    if choices.by_character:
        return [_characters(text, [block]) for block in _blocks(text, f"{boundary}|{_CHINESE_END}")]
    folded = fold_width(text)
    return [sentence for block in _blocks(text, boundary) for sentence in _words(folded, *block)]


def refine(text: str, sentences: list[Sentence], choices: Choices) -> list[Sentence]:
    return [_characters(text, given) for given in sentences] if choices.by_character else sentences


def _blocks(text: str, boundary: str) -> list[Offsets]:
    ends = [match.end() for match in re.finditer(boundary, text)]
    return list(zip([0, *ends], [*ends, len(text)], strict=True))


def _characters(text: str, stretches: list[Offsets]) -> Sentence:
    return [
        (index, index + 1)
        for start, end in stretches
        for chunk in _CHUNK.finditer(text, start, end)
        for index in range(*chunk.span())
    ]


def _words(text: str, start: int, end: int) -> list[Sentence]:
    sentences: list[Sentence] = [[]]
    for chunk in _CHUNK.finditer(text, start, end):
        at = chunk.start()
        tokens, ends_sentence = _split_chunk(chunk[0])
        for first, last in tokens:
            sentences[-1].append((at + first, at + last))
        if ends_sentence:
            sentences.append([])
    return sentences


@lru_cache(maxsize=1 << 15)
def _split_chunk(chunk: str) -> tuple[list[Offsets], bool]:
    """Gives the tokens of a run of non-space characters, and whether a sentence ends with it."""
    if chunk.isascii() and chunk.isalpha() and chunk not in _english_tokenizer().rules:
        return [(0, len(chunk))], False  # Most words end here, unless they are exceptions.
    if len(chunk) > _MAX_CHUNK:
        tokens = [match.span() for match in re.finditer(r"\w+|\W", chunk)]
    else:
        if len(_english_tokenizer().vocab.strings) > _MAX_STRINGS:
            _english_tokenizer.cache_clear()
        # spaCy takes a combining accent for no letter, so each stands as the letter before it.
        letters = _ACCENTED.sub(lambda match: match[0][0] * len(match[0]), chunk)
        tokens = [(token.idx, token.idx + len(token)) for token in _english_tokenizer()(letters)]
    unclosed = [word for start, end in tokens if (word := chunk[start:end].strip(_CLOSERS))]
    return tokens, bool(unclosed and _STOP.fullmatch(unclosed[-1]))


@lru_cache(maxsize=1)
def _english_tokenizer() -> Any:
    """Builds spaCy's English rules alone, since `English()` would import every spaCy plugin."""
    try:
        from spacy import util
    except ModuleNotFoundError:
        raise DataError("this model splits text by spaCy's rules: pip install spacy") from None
    from spacy.lang.en import EnglishDefaults as rules
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    # Only offsets are read, so the vocabulary computes no lexical attributes.
    return Tokenizer(
        Vocab(),
        rules.tokenizer_exceptions,
        util.compile_prefix_regex(rules.prefixes).search,
        util.compile_suffix_regex(rules.suffixes).search,
        util.compile_infix_regex(rules.infixes).finditer,
        rules.token_match,
        rules.url_match,
    )
