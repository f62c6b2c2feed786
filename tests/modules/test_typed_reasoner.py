import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning.corpus.tags import parse_tag, tags_to_spans
from ner_reasoning.modules.reasoners import CandidatePool
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import Span
from tests.helpers import assert_same_values_and_gradients, layout_of, randomised

TAGS = TagSet(["A", "Z"])
SENTENCES = [range(5), range(5, 6), range(6, 10), range(10, 14)]
DOCUMENTS = [range(10), range(10, 14)]


def loop_reference(token, words, spans, encoded, whole_repeats):
    (document,) = [document for document in DOCUMENTS if token in document]
    (sentence,) = [sentence for sentence in SENTENCES if token in sentence]
    own = next((range(s.start, s.end) for s in spans if s.start <= token < s.end), [token])
    others = [span for span in spans if span.start in document and span.start not in own]
    tags = TAGS.encode(spans, len(words)).tolist()
    skipped = set(own)
    for start, end, _ in others if whole_repeats and len(own) > 1 else ():
        if words[start:end] == [words[i] for i in own]:
            skipped.update(range(start, end))
    same = [tags[i] for i in document if i not in skipped and words[i] == words[token]]
    counts = [same.count(tag) for tag in range(len(TAGS))]
    cosines = []
    for label in TAGS.labels:
        names = [words[s.start : s.end] for s in others if s.label == label and s.end - s.start > 1]
        places = [
            "B" if start == token else "E" if start + len(name) - 1 == token else "M"
            for name in names
            for start in range(max(token - len(name) + 1, sentence.start), token + 1)
            if words[start : min(start + len(name), sentence.stop)] == name
        ]
        counts += [places.count(place) for place in "BME"]
        for end in (0, 1):
            for half in encoded.chunk(2, dim=1):
                facts = [half[s.end - 1 if end else s.start] for s in others if s.label == label]
                cosines.append(max([0, *(float(cosine_similarity(half[token], f)) for f in facts)]))
    return [*map(math.log1p, counts), *cosines]


def cosine_similarity(left, right):
    return left @ right / left.norm() / right.norm()


@given(
    st.lists(st.sampled_from("aAb"), min_size=14, max_size=14),
    st.lists(st.sampled_from(["O", "B-A", "I-A", "I-Z"]), min_size=14, max_size=14),
    st.booleans(),
)
def test_typed_reasoner_equals_a_plain_loop(words, tags, whole_repeats):
    spans = [
        span._replace(start=span.start + sentence.start, end=span.end + sentence.start)
        for sentence in SENTENCES
        for span in tags_to_spans([parse_tag(tags[i]) for i in sentence])
    ]
    layout = layout_of(list(map(len, SENTENCES)), list(map(len, DOCUMENTS)), words)
    pool = CandidatePool(TAGS.decode(TAGS.encode(spans, 14)), layout, max_size=20)
    encoded, lower = torch.randn(14, 6), [word.lower() for word in words]
    expected = [loop_reference(token, lower, spans, encoded, whole_repeats) for token in range(14)]
    torch.testing.assert_close(
        TypedReasoner(TAGS, 6, whole_repeats=whole_repeats)(encoded, pool), torch.tensor(expected)
    )


def test_the_document_context_equals_a_plain_loop():
    words = "abAcd" + "a" + "efgb" + "ahhz"
    layout = layout_of(list(map(len, SENTENCES)), list(map(len, DOCUMENTS)), words)
    spans = [Span(0, 2, "A"), Span(11, 12, "Z")]
    pool = CandidatePool(TAGS.decode(TAGS.encode(spans, 14)), layout, max_size=20)
    reasoner = randomised(TypedReasoner(TAGS, 6, context_dim=4))
    encoded = torch.randn(14, 6).double().requires_grad_()
    pooled = TypedReasoner(TAGS, 6)(encoded, pool)
    own, as_twin, as_neighbour = reasoner.context.from_encoded(encoded).chunk(3, dim=1)
    rows = []
    for document in DOCUMENTS:
        for token in document:
            others = [i for i in document if i != token]
            twins = [i for i in others if words[i].lower() == words[token].lower()]
            row = own[token] + reasoner.context.from_pooled(pooled[token])
            row = row + as_neighbour[others].mean(0) + (as_twin[twins].mean(0) if twins else 0)
            rows.append(torch.cat([pooled[token], row.relu()]))
    actual = reasoner(encoded, pool)
    assert actual.size(1) == reasoner.get_output_dim()
    assert_same_values_and_gradients(actual, torch.stack(rows), [encoded, *reasoner.parameters()])


@pytest.mark.parametrize(("is_training", "share"), [(True, 0.2), (False, 0)])
def test_label_noise_relabels_its_share_in_training_only(is_training, share):
    size, single_a, single_z = 4000, 4, 8
    spans = [Span(2 * n, 2 * n + 1, "A") for n in range(1, size + 1)]
    # A word of its own between the mentions keeps them from being duplicates.
    words = [word for number in range(size + 1) for word in ("w", str(number))]
    layout = layout_of([len(words)], words=words)
    pool = CandidatePool(TAGS.decode(TAGS.encode(spans, len(words))), layout, 20)
    reasoner = TypedReasoner(TAGS, 2, cosines=False, label_noise=0.4).train(is_training)
    counts = reasoner(torch.zeros(len(words), 2), pool)[0].expm1() / size
    # Half of the labels that are drawn come out as they were.
    assert counts[[single_a, single_z]].tolist() == pytest.approx([1 - share, share], abs=0.02)


def test_each_copy_of_a_document_is_told_what_the_document_is():
    def reference(copies):
        spans = [
            Span(6 * n + s, 6 * n + e, "A") for n in range(copies) for s, e in [(0, 2), (4, 5)]
        ]
        layout = layout_of([3, 3] * copies, words="abcdbe" * copies)
        pool = CandidatePool(TAGS.decode(TAGS.encode(spans, 6 * copies)), layout, max_size=20)
        return TypedReasoner(TAGS, 6)(encoded.repeat(copies, 1), pool)

    encoded = torch.randn(6, 6)
    torch.testing.assert_close(reference(3), reference(1).repeat(3, 1))
