import math

import pytest
import torch
from allennlp.common import Lazy

from experiments.controls import foreign_reference, majority_vote
from ner_reasoning.modules.decoders import Decoding
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import Span
from tests.helpers import layout_of

TAGS = TagSet(["A", "Z"])


def single_tokens(labels):
    return [Span(token, token + 1, label) for token, label in enumerate(labels)]


def test_the_vote_is_by_text_and_document_and_a_tie_changes_nothing():
    layout = layout_of([5, 2], pool_sizes=[5, 2], words="xXxyy" + "xy")
    assert majority_vote(single_tokens("ZAAAZ" + "ZA"), layout) == single_tokens("AAAAZ" + "ZA")


def test_a_foreign_pool_holds_the_other_documents_entities_and_not_the_own():
    decoder = ReasoningDecoder(TAGS, 2, Lazy(CrfDecoder), Lazy(TypedReasoner, cosines=False))
    layout = layout_of([1] * 5, pool_sizes=[2, 3], words="xx" + "xxy")
    first = Decoding(TAGS.encode(single_tokens("AA" + "ZZZ"), 5), None, None)
    reference = foreign_reference(decoder, torch.zeros(5, 2), layout, first)
    # A sentence that stands twice counts once.
    once, single_a, single_z = math.log1p(1), 4, 8
    assert reference[:, single_a].tolist() == pytest.approx([0, 0, once, once, 0])
    assert reference[:, single_z].tolist() == pytest.approx([once, once, 0, 0, 0])
