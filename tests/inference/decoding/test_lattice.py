"""The NumPy lattice against an enumeration of every well-formed path."""

from collections import Counter

import numpy as np
import pytest
import torch

from ner_reasoning.inference.decoding.lattice import Posterior, Steps, runners_up, viterbi
from ner_reasoning.inference.decoding.tag_ids import span_columns
from ner_reasoning.inference.decoding.tag_ids import spans_of as listed_spans
from ner_reasoning.modules.decoders.crf import CrfDecoder
from tests.helpers import randomised
from tests.modules.test_crf import LENGTHS, PATHS, TAGS, path_scores, spans_of


@pytest.mark.parametrize("scale", [0.5, 1, 3, 30])
@torch.no_grad()
def test_best_path_marginals_and_runners_up_equal_enumeration(scale):
    torch.manual_seed(int(2 * scale))
    crf = randomised(CrfDecoder(TAGS, 5))
    emissions = scale * torch.randn(sum(LENGTHS), len(TAGS)).double()
    best, entities, blanks, before = [], Counter(), Counter(), 0
    for sentence in emissions.split(LENGTHS):
        paths, chances = PATHS[len(sentence)], path_scores(crf, sentence).softmax(0).tolist()
        best += paths[np.argmax(chances)]
        for path, chance in zip(paths, chances, strict=True):
            for start, end, label in spans_of(path):
                entities[before + start, before + end, label] += chance
            for start, end in ((a, b) for b in range(len(path) + 1) for a in range(b)):
                blanks[before + start, before + end] += chance * (not any(path[start:end]))
        before += len(sentence)

    lengths, scores = np.array(LENGTHS), emissions.numpy().copy()
    scores[lengths.cumsum() - lengths] += (crf.start + crf.constraints.start).numpy()
    scores[lengths.cumsum() - 1] += (crf.end + crf.constraints.end).numpy()
    lattice = scores, (crf.transitions + crf.constraints.transitions).numpy(), Steps(lengths)
    tags, posterior = viterbi(*lattice), Posterior(*lattice)

    assert tags.tolist() == best
    starts, ends, labels = span_columns(list(entities), TAGS.labels)
    assert posterior.of_entities(starts, ends - 1, labels) == pytest.approx(list(entities.values()))
    for threshold in (0.001, 0.05, 0.3, 0.9):
        columns, found = posterior.likely_entities(threshold)
        likely = [(start, end, TAGS.labels[label]) for start, end, label in columns.T.tolist()]
        expected = {span: chance for span, chance in entities.items() if chance >= threshold}
        assert len(likely) == len(expected)
        assert dict(zip(likely, found, strict=True)) == pytest.approx(expected)
    spans = listed_spans(tags, TAGS.labels)
    others = runners_up(posterior, span_columns(spans, TAGS.labels))
    assert spans
    for span, first, last, label, probability in zip(spans, *others, strict=True):
        rivals = {s: p for s, p in entities.items() if s[0] < span.end and span.start < s[1]}
        rivals[(*span[:2], None)] = blanks[span[:2]]
        del rivals[span]
        assert probability == pytest.approx(max(rivals.values()))
        assert probability == pytest.approx(rivals[first, last + 1, [*TAGS.labels, None][label]])
