import torch

from experiments.components import HashedBigrams, MarginCrf, SupervisedTlstm
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.hierarchical_crf import HierarchicalCrfDecoder
from ner_reasoning.modules.tag_set import TagSet
from tests.helpers import layout_of, randomised

TAGS = TagSet(["A"])
LENGTHS, GOLD = [3, 2], torch.tensor([1, 3, 0, 0, 4])


def test_a_bigram_is_a_token_with_the_next_whatever_the_padding():
    embedder = randomised(HashedBigrams(2, buckets=1000))
    rows = embedder(torch.tensor([[5, 6, 5, 7], [5, 6, 7, 0]]))
    assert torch.equal(rows[0, 0], rows[1, 0]) and torch.equal(rows[0, 3], rows[1, 2])
    assert not torch.equal(rows[0, 0], rows[0, 2])


def test_the_tlstm_loss_is_the_weighted_cross_entropy_of_its_tag_vectors():
    decoder, encoded = randomised(SupervisedTlstm(TAGS, 4, weight=0.5)), torch.randn(5, 4).double()
    lstm, layout = decoder.tag_lstm, layout_of(LENGTHS)
    vectors = torch.cat([lstm.to_tag(lstm._hidden_states(s[None]))[0] for s in encoded.split(3)])
    plain = HierarchicalCrfDecoder.forward(decoder, encoded, layout, GOLD)[0].loss
    expected = plain - 0.5 * vectors.log_softmax(1)[range(5), GOLD].sum()
    torch.testing.assert_close(decoder(encoded, layout, GOLD)[0].loss, expected)


def test_the_margin_favours_o_on_gold_entities_in_training_only():
    decoder, scores = randomised(MarginCrf(TAGS, 4, margin=2)), torch.randn(5, 5).double()
    layout, raised = layout_of(LENGTHS), scores.clone()
    raised[[0, 1, 4], 0] += 2
    for is_training, expected in [(True, raised), (False, scores)]:
        torch.testing.assert_close(
            decoder.train(is_training).decode(scores, layout, gold=GOLD).loss,
            CrfDecoder.decode(decoder, expected, layout, gold=GOLD).loss,
        )
