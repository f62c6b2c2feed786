"""Finds the kind of boundary before each token, which is all that a model knows of splitting.

The spaces around punctuation make no difference here, since a corpus of tokens has other ones than
the raw text that its model will meet.
"""

import re

from ner_reasoning.text.document import Sentence
from ner_reasoning.text.splitting.shapes import MARK, shape_of

APART, IN_WORD, AFTER_DOUBTFUL_END = 1, 2, 3  # 0 is the padding.
BOUNDARIES = (APART, IN_WORD, AFTER_DOUBTFUL_END)

_IN_WORD = re.compile(rf"(?:(?<=[^\W_])|(?<={MARK}))[^\W_]|(?<=\d)[.,:]\d|(?<=\d[.,:])\d")
# Inside a sentence, any stop or line break is an end that the rules did not find sure.
_END = re.compile(r"[.!?…\n\r\x0b\x0c](?:\s+|(?<=\s))")


def boundaries_of(text: str, sentence: Sentence) -> list[int]:
    """Gives one of BOUNDARIES for each token."""
    offset = sentence[0][0]
    shape = shape_of(text[offset : sentence[-1][1]])
    after_ends = {offset + match.end() for match in _END.finditer(shape)}
    boundaries, previous_end = [], None
    for start, end in sentence:
        if start == previous_end:
            boundaries.append(IN_WORD if _IN_WORD.match(shape, start - offset) else APART)
        else:
            boundaries.append(AFTER_DOUBTFUL_END if start in after_ends else APART)
        previous_end = end
    return boundaries
