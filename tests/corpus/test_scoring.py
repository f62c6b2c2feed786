"""Our spans and scores against seqeval's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import scheme as seqeval_schemes
from seqeval.metrics import f1_score, precision_score, recall_score

from ner_reasoning.corpus.tags import ill_formed, parse_tag, tags_to_spans
from ner_reasoning.evaluation.scoring import SpanCounts


def sentence_pairs(letters):
    tags = st.sampled_from(["O", *(f"{letter}-{label}" for letter in letters for label in "XY")])
    return st.lists(st.lists(st.tuples(tags, tags), min_size=1), min_size=1, max_size=4)


def assert_equal_scores(sentences, spans_of, **options):
    gold, predicted = ([[pair[i] for pair in sentence] for sentence in sentences] for i in (0, 1))
    counts = SpanCounts()
    for pair in zip(gold, predicted, strict=True):
        counts.add(*(spans_of(list(map(parse_tag, tags))) for tags in pair))
    metrics = (precision_score, recall_score, f1_score)
    expected = [metric(gold, predicted, zero_division=0, **options) for metric in metrics]
    assert list(counts.score()) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
@given(sentence_pairs("BIES"))
def test_default_mode_on_any_tags(sentences):
    assert_equal_scores(sentences, tags_to_spans)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("ours", "theirs", "letters"),
    [("IOB2", "IOB2", "BI"), ("BIOES", "IOBES", "BIES"), ("BIOUL", "BILOU", "BILU")],
)
@given(data=st.data())
def test_strict_mode_counts_only_the_spans_that_need_no_repair(ours, theirs, letters, data):
    def well_formed(tags):
        spans = tags_to_spans(tags)
        return set(spans) - set(ill_formed(tags, spans, ours))

    scheme = getattr(seqeval_schemes, theirs)
    assert_equal_scores(
        data.draw(sentence_pairs(letters)), well_formed, mode="strict", scheme=scheme
    )
