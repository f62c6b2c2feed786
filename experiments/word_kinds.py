"""`python -m experiments.word_kinds DICTIONARY OUT`: jieba's dictionary as word vectors, of each
word's part of speech, frequency and length.
"""

import math
import sys

from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.saving import write_file

_KINDS = ["nr", "nrt", "nrfg", "ns", "nt", "nz", "n", "v", "m", "j", "l", "i", "a", "other"]


def _vector_line(line: str) -> str:
    word, count, kind = line.split()
    one_hot = [2 * (own == (kind if kind in _KINDS else "other")) for own in _KINDS]
    values = [*one_hot, math.log(int(count)) / 4, min(len(word), 6) / 3]
    return " ".join([word, *(f"{value:.2f}" for value in values)]) + "\n"


if __name__ == "__main__":
    dictionary, output = sys.argv[1:]
    write_file(output, (_vector_line(line) for _, line in read_lines(dictionary, None)))
