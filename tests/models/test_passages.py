"""With `passage_tokens`, the embedder reads across sentences and nothing else does."""

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import PretrainedTransformerMismatchedIndexer
from allennlp.models import load_archive
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import PretrainedTransformerMismatchedEmbedder

from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.data.tensors import index_sentences
from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.predictors.predictor import EntityTaggerPredictor
from tests.helpers import DEMO, MAX_PIECES, demo_texts, tiny_config, train


@pytest.fixture
def indexers(tiny_bert):
    return {"bert": PretrainedTransformerMismatchedIndexer(str(tiny_bert), max_length=MAX_PIECES)}


@pytest.mark.parametrize(
    ("passage_tokens", "passages"),
    [
        (None, ["a b", "c", "d e f", "g h", "i j"]),
        (1, ["a b", "c", "d e f", "g h", "i j"]),
        (5, ["a b c", "d e f g h", "i j"]),
        (100, ["a b c d e f g h", "i j"]),
    ],
)
def test_tokens_are_embedded_as_in_their_passage_alone(
    tiny_bert, indexers, passage_tokens, passages
):
    vocab = Vocabulary(tokens_to_add={"entity_labels": ["PER"]})
    bert = PretrainedTransformerMismatchedEmbedder(str(tiny_bert), MAX_PIECES)
    embedder = BasicTextFieldEmbedder({"bert": bert})
    model, seen = EntityTagger(vocab, embedder, PassThroughEncoder(16)).eval(), []
    model.decoders[0].register_forward_hook(lambda module, inputs, output: seen.append(inputs))
    reader = NerDocumentsReader(indexers, split_on_newline=True, passage_tokens=passage_tokens)

    list(EntityTaggerPredictor(model, reader).tagger.pipe(["a b\nc\nd e f\ng h", "i j"]))

    def alone(passage):
        batch = Batch([Instance({"text": TextField(list(map(Token, passage.split())), indexers)})])
        batch.index_instances(vocab)
        return embedder(batch.as_tensor_dict()["text"])[0]

    ((encoded, layout, _),) = seen
    torch.testing.assert_close(encoded, torch.cat(list(map(alone, passages))))
    assert layout.lengths.tolist() == [2, 1, 3, 2, 2]


@pytest.mark.parametrize("passage_tokens", [20, 1000])
def test_passages_change_nothing_for_embedders_that_ignore_context(english_run, passage_tokens):
    path = str(DEMO / "english" / "test.jsonl")
    overrides = {"dataset_reader.passage_tokens": passage_tokens}
    joined = evaluate_from_archive(english_run.archive, path, cmd_overrides=overrides)
    assert joined == pytest.approx(evaluate_from_archive(english_run.archive, path), abs=1e-4)


def test_the_lexicon_is_explained_by_passage(chinese_run):
    def explained(**overrides):
        archive = load_archive(chinese_run.archive, overrides=overrides)
        predictor = EntityTaggerPredictor(archive.model, archive.dataset_reader, explain=True)
        return predictor.predict_json({"text": demo_texts("chinese")[0]})["lexicon"]

    sentences = explained()
    (passage,) = explained(**{"dataset_reader.passage_tokens": 1000})

    def words(row):
        return [(match["token"], match["start"], match["text"]) for match in row["matches"]]

    assert len(sentences) > 1
    assert (passage["start"], passage["end"]) == (sentences[0]["start"], sentences[-1]["end"])
    assert words(passage) == [word for sentence in sentences for word in words(sentence)] != []


def test_a_policy_refuses_passages(tmp_path):
    settings = tiny_config("chinese", dataset_reader__passage_tokens=100)
    with pytest.raises(ConfigurationError, match="remove passage_tokens"):
        train(settings, tmp_path)


def test_passage_tokens_must_be_positive():
    with pytest.raises(ConfigurationError, match="1 or more, not 0"):
        NerDocumentsReader(passage_tokens=0)


def test_a_transformer_gets_less_padding_than_an_lstm(indexers):
    sentences = [["a"] * 120, ["a"] * 60]
    assert len(index_sentences(sentences, {}, Vocabulary())) == 1
    assert len(index_sentences(sentences, indexers, Vocabulary())) == 2
