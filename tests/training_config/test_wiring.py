"""Parts that do not fit together are refused by name, and a stock tagger's rows are right."""

import math
import re
from itertools import product

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import Embedding
from allennlp_models.tagging import CrfTagger

from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.modules.decoders import Decoding, OnePassDecoder, TagDecoder
from ner_reasoning.modules.reasoners import Reasoner
from ner_reasoning.predictors.predictor import EntityTaggerPredictor
from tests.helpers import config, tiny_config, train

LEXICON = "training_config/compose/crf_tagger_with_lexicon.jsonnet"


@TagDecoder.register("only_begins")
class OnlyBegins(OnePassDecoder):
    def __init__(self, tag_set, input_dim: int, reference_dim: int = 0):
        super().__init__(tag_set, input_dim)

    def prepare(self, encoded, layout):
        return encoded

    def decode(self, prepared, layout, reference=None, gold=None):
        return Decoding(torch.ones(len(prepared), dtype=torch.long), prepared.sum(), None)


@Reasoner.register("too_narrow")
class TooNarrow(Reasoner):
    def get_output_dim(self):
        return 3

    def forward(self, encoded, pool):
        return encoded[:, :2]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model__label_encoding": "BMES"}, "ner_documents gives BIOUL .* crf_tagger .* BMES"),
        ({"dataset_reader__unit": "document"}, "crf_tagger takes sentences, .* ner_documents"),
        (
            {"dataset_reader__token_indexers": {"tokens": {"type": "single_id"}}},
            "`lexicon_memory` needs the indexer `lexicon`",
        ),
    ],
)
def test_a_stock_model_that_is_wired_wrongly(tmp_path, overrides, message):
    with pytest.raises(ConfigurationError, match=message):
        train(config(LEXICON, **overrides), tmp_path)


@pytest.mark.parametrize(
    ("decoder", "message"),
    [
        ("only_begins", "entity_tagger needs well-formed .* OnlyBegins"),
        ({"type": "reasoning", "decoder": "only_begins"}, "well-formed .* OnlyBegins"),
        (
            {"type": "reasoning", "decoder": "crf", "reasoner": "too_narrow"},
            "TooNarrow gives 2 .* CrfDecoder .* of 3",
        ),
    ],
)
def test_a_users_part_that_breaks_its_contract(tmp_path, decoder, message):
    with pytest.raises(ConfigurationError, match=message):
        train(tiny_config("english", model__decoder=decoder), tmp_path)


def test_a_stock_crfs_confidence_is_the_share_of_the_paths_that_have_the_entity():
    names, words = ["O", "B-X", "I-X", "L-X", "U-X"], list("abcd")
    vocab = Vocabulary(tokens_to_add={"tokens": words, "labels": names})
    embedder = BasicTextFieldEmbedder({"tokens": Embedding(5, vocab=vocab)})
    model = CrfTagger(vocab, embedder, PassThroughEncoder(5), label_encoding="BIOUL").eval()
    model.tag_projection_layer._module.bias.data[[0, 4]] -= 2  # so that a long entity is found
    predictor = EntityTaggerPredictor(model, NerDocumentsReader(unit="sentence"))
    entities = predictor.predict_json({"tokens": words})["entities"]

    logits = model(tokens={"tokens": {"tokens": torch.arange(2, 6)[None]}})["logits"]
    weights = {}
    for path in product(range(5), repeat=4):
        letters = "".join(names[tag][0] for tag in path)
        if re.fullmatch("(O|U|BI*L)*", letters):
            weights[letters] = math.exp(model.crf(logits, torch.tensor([path])).item())
    assert any(len(entity["text"]) > 1 for entity in entities)
    for entity in entities:
        first, last = entity["start"] // 2, entity["end"] // 2
        wanted = "U" if first == last else "B" + "I" * (last - first - 1) + "L"
        share = sum(w for letters, w in weights.items() if letters[first : last + 1] == wanted)
        assert entity["confidence"] == pytest.approx(share / sum(weights.values()), abs=1e-3)
