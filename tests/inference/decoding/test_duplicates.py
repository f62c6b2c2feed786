"""The second pass, where a document repeats itself."""

import numpy as np
import pytest

from ner_reasoning import load
from ner_reasoning.inference.decoding.duplicates import Duplicates
from ner_reasoning.inference.decoding.recurrence import word_numbers
from ner_reasoning.text.document import TokenSpan
from tests.helpers import EXPORT, demo_texts, named


def duplicates_of(sentences, spans, documents=None):
    words = [word for sentence in sentences for word in sentence.split()]
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    numbers = word_numbers(words, np.repeat(documents or [0] * len(sentences), lengths))
    return Duplicates.of(numbers, spans, lengths)


def test_a_copy_of_a_sentence_is_a_duplicate_where_the_first_pass_agrees():
    spans = [
        TokenSpan(0, 2, "A"),
        TokenSpan(3, 5, "A"),
        TokenSpan(6, 8, "Z"),
        TokenSpan(9, 11, "A"),
    ]
    duplicates = duplicates_of(["Al Bo won", "AL BO WON", "Al Bo won", "Al Bo lost"], spans)
    assert duplicates.originals.tolist() == [0, 1, 2, 0, 1, 2, 6, 7, 2, 9, 10, 11]
    assert duplicates.without(spans) == [spans[0], *spans[2:]]
    assert np.bincount(duplicates.words)[duplicates.words].tolist() == [
        3,
        3,
        1,
        1,
        1,
        1,
        3,
        3,
        1,
        3,
        3,
        1,
    ]


def test_another_document_is_no_duplicate():
    assert duplicates_of(["a b", "a b"], [], documents=[0, 1]).originals.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(("clauses", "kept"), [(7, 7), (8, 1)])
def test_a_phrase_is_a_duplicate_once_it_is_stock(clauses, kept):
    spans = [TokenSpan(7 * n + 3, 7 * n + 5, "A") for n in range(clauses)]
    duplicates = duplicates_of([f"{n} and then Al Bo shall pay" for n in range(clauses)], spans)
    assert duplicates.without(spans) == spans[:kept]


@pytest.mark.parametrize("copies", [2, 20])
def test_each_copy_of_a_text_has_the_entities_of_the_text(copies):
    tagger, texts = load(EXPORT), demo_texts("chinese")[:5]
    repeated = tagger.pipe("\n\n".join([text] * copies) for text in texts)
    assert list(map(named, repeated)) == [named(d) * copies for d in tagger.pipe(texts)]
