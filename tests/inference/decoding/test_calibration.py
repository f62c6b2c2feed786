"""Calibration and uncertainty, on a back end whose probabilities are known."""

from dataclasses import replace

import numpy as np
import pytest

from ner_reasoning.inference.decoding.analysis import Analysis, Decoded
from ner_reasoning.inference.decoding.calibration import best_temperature, temperature_losses
from ner_reasoning.inference.decoding.lattice import Posterior
from ner_reasoning.inference.decoding.sections import chunks
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.decoding.uncertainty import disputes, uncertainties
from ner_reasoning.text.document import Document, Span, TokenSpan


class Odds:
    """Each sentence is one word: its log odds of being an entity, which the first pass misses."""

    def splitter(self, document):
        return document

    def analyse(self, documents, known_names=None):
        for tokens in map(Tokens, chunks(documents)):
            scores = np.full((len(tokens), 5), -np.inf)
            scores[:, 0], scores[:, 4] = 0, list(map(float, tokens.words))
            posterior = Posterior(scores, np.zeros((5, 5)), tokens.steps)
            tags = [np.zeros(len(tokens), dtype=int), scores.argmax(1)]
            yield Analysis(tokens, [Decoded(["A"], tags, posterior.of_tags, posterior, list)], [])


def document_of(odds, entities=()):
    spans = [TokenSpan(token, token + 1, "A") for token in entities]
    return Document.from_tokens([[f"{value:.6f}"] for value in odds], spans)


def drawn_at(temperature, count, seed=0):
    random = np.random.default_rng(seed)
    odds = random.uniform(0, 6, count)
    is_entity = random.random(count) < 1 / (1 + np.exp(-odds / temperature))
    return document_of(odds, np.flatnonzero(is_entity))


@pytest.mark.parametrize("temperature", [1.0, 3.0])
def test_calibration_recovers_the_temperature_that_the_gold_was_drawn_at(temperature):
    losses = sum(temperature_losses(Odds(), [drawn_at(temperature, 3000, n)]) for n in range(3))
    assert best_temperature(losses) == pytest.approx(temperature, rel=0.11)


def test_a_few_lucky_entities_and_partly_marked_ones_do_not_set_the_temperature():
    lucky, unmarked = document_of([3, 4], [0, 1]), replace(drawn_at(4, 3000), partial={"A": 0.5})
    assert 1.5 < best_temperature(temperature_losses(Odds(), [lucky, unmarked])) < 2


def test_uncertainty_is_the_expected_number_of_wrong_tags_and_half_of_the_changed_ones():
    documents = [document_of(np.log([1 / 3, 1 / 9])), document_of([]), document_of(np.log([4]))]
    totals = list(map(sum, uncertainties(Odds(), documents)))
    assert totals == pytest.approx([0.25 + 0.1, 0, 0.2 + 0.5], abs=1e-5)


def test_a_dispute_has_the_probability_of_the_models_side():
    agreed, disputed = document_of([5], [0]), document_of(np.log([4, 1 / 9]), [1])
    found = sorted(disputes(Odds(), [agreed, disputed]))
    assert [dispute.confidence for dispute in found] == pytest.approx([0.8, 0.9], abs=1e-5)
    assert [(dispute.document, *dispute.mistake[1:]) for dispute in found] == [
        (1, None, Span(0, 8, "A")),
        (1, Span(9, 18, "A"), None),
    ]
