"""Writes a spaCy pipeline's vectors for the words of a corpus, on which they act as all of them do.

python -m experiments.spacy_vectors PIPELINE CORPUS OUT
"""

import sys

import numpy as np
import spacy

from ner_reasoning import read_documents
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.vectors import vector_lines


def main(pipeline: str, corpus: str, output: str) -> None:
    vocab = spacy.load(pipeline, enable="tok2vec").vocab
    words = {
        document.text[start:end]
        for document in read_documents(corpus)
        for sentence in document.sentences or []
        for start, end in sentence
    }
    vectors = {}
    for word in sorted(words):
        # A headline's word in capitals seldom has a vector of its own.
        for form in (word, word.capitalize(), word.lower()):
            if vocab.has_vector(form):
                vectors[word] = vocab.get_vector(form)
                break
    write_file(output, vector_lines(list(vectors), np.array(list(vectors.values()))))
    print(f"{len(vectors)} of the {len(words)} words have a vector.")


if __name__ == "__main__":
    main(*sys.argv[1:])
