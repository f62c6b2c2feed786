"""Puts a spaCy pipeline's vectors beside GloVe's, for the words of a corpus in lower case.

python -m experiments.spacy_vectors PIPELINE GLOVE CORPUS OUT
"""

import sys

import numpy as np
import spacy

from ner_reasoning import read_documents
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.vectors import vector_lines
from ner_reasoning.names.word_lists import read_vectors

_GLOVE_DIM = 50


def main(pipeline: str, glove: str, corpus: str, output: str) -> None:
    vocab = spacy.load(pipeline, enable="tok2vec").vocab
    documents = read_documents(corpus)
    words = sorted({word.lower() for d in documents for tokens in d.tokens() for word in tokens})
    narrow, _ = read_vectors(glove, {word: n for n, word in enumerate(words)}, _GLOVE_DIM)
    wide = []
    for word in words:
        # The forms of a word share one vector, and a name may have no other form. None gives zeros.
        forms = filter(vocab.has_vector, (word.capitalize(), word.upper()))
        wide.append(vocab.get_vector(next(forms, word)))
    vectors = np.hstack([narrow, np.array(wide)])
    found = np.flatnonzero(vectors.any(1))
    write_file(output, vector_lines([words[row] for row in found], vectors[found]))
    print(f"{len(found)} of the {len(words)} words have a vector.")


if __name__ == "__main__":
    main(*sys.argv[1:])
