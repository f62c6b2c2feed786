"""The second pass, where a document repeats itself."""

import numpy as np
import pytest

from ner_reasoning import load
from ner_reasoning.inference.decoding.arrays import stretch_numbers
from ner_reasoning.inference.decoding.duplicates import Duplicates
from ner_reasoning.inference.decoding.recurrence import word_numbers
from ner_reasoning.inference.decoding.tag_ids import span_columns
from ner_reasoning.text.document import TokenSpan
from tests.helpers import EXPORT, demo_texts, named


def columns(spans):
    return span_columns(spans, sorted({span.label for span in spans}))


def duplicates_of(sentences, spans, documents=None):
    words = [word for sentence in sentences for word in sentence.split()]
    lengths = np.array([len(sentence.split()) for sentence in sentences])
    numbers = word_numbers(words, np.repeat(documents or [0] * len(sentences), lengths))
    return Duplicates.of(numbers, columns(spans), lengths)


def test_a_copy_of_a_sentence_is_a_duplicate_where_the_first_pass_agrees():
    spans = [
        TokenSpan(0, 2, "A"),
        TokenSpan(3, 5, "A"),
        TokenSpan(6, 8, "Z"),
        TokenSpan(9, 11, "A"),
    ]
    duplicates = duplicates_of(["Al Bo won", "AL BO WON", "Al Bo won", "Al Bo lost"], spans)
    assert duplicates.originals.tolist() == [0, 1, 2, 0, 1, 2, 6, 7, 2, 9, 10, 11]
    assert duplicates.without(columns(spans))[0].tolist() == [0, 6, 9]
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
    assert duplicates.without(columns(spans)).tolist() == columns(spans[:kept]).tolist()


@pytest.mark.parametrize("copies", [2, 20])
def test_each_copy_of_a_text_has_the_entities_of_the_text(copies):
    tagger, texts = load(EXPORT), demo_texts("chinese")[:5]
    repeated = tagger.pipe("\n\n".join([text] * copies) for text in texts)
    assert list(map(named, repeated)) == [named(d) * copies for d in tagger.pipe(texts)]


def test_stretches_share_a_number_only_if_they_are_equal():
    rng = np.random.default_rng(0)
    values, starts = rng.integers(3, size=400), rng.integers(390, size=1000)
    ends = starts + rng.integers(1, 9, size=1000)
    stretches = [tuple(values[start:end]) for start, end in zip(starts, ends, strict=True)]
    numbers = stretch_numbers(values, starts, ends).tolist()
    assert (
        len(set(zip(numbers, stretches, strict=True))) == len(set(numbers)) == len(set(stretches))
    )
