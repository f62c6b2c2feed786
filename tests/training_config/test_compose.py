"""Our parts in stock models, and stock parts in ours."""

import argparse
import json

import _jsonnet
import pytest
import torch
from allennlp.commands.predict import Predict

from ner_reasoning import load, score
from tests.helpers import (
    DEMO,
    MAX_PIECES,
    ROOT,
    assert_same_entities,
    cli,
    config,
    demo_texts,
    read_jsonl,
    spans_in,
    train,
)

FOLDER = "training_config/compose"


@pytest.fixture(autouse=True)
def stock_models():
    import allennlp_models.tagging  # noqa: F401


def assert_predicts(run, language, min_f1):
    """AllenNLP's own `predict`, with no predictor named, and `tag` give the same good rows."""
    gold, predicted = DEMO / language / "test.jsonl", run.folder / "predicted.jsonl"
    parser = Predict().add_subparser(argparse.ArgumentParser().add_subparsers())
    flags = [run.archive, gold, "--output-file", predicted, "--silent"]
    args = parser.parse_args(list(map(str, flags)))
    args.func(args)
    tagged = map(json.loads, cli("tag", run.archive, gold).out.splitlines())
    assert spans_in(tagged) == spans_in(read_jsonl(predicted))
    assert score(gold, predicted)["overall"]["f1"] > min_f1


@pytest.mark.parametrize(
    ("name", "metric", "floor", "f1_on_raw_text"),
    [
        ("crf_tagger_with_reader", "f1-measure-overall", 0.6, 0.6),
        ("crf_tagger_with_lexicon", "f1-measure-overall", 0.6, 0.6),
        ("crf_tagger_with_tag_lstm", "f1-measure-overall", 0.6, 0.6),
        ("simple_tagger_with_reader", "accuracy", 0.85, 0.4),
        ("entity_tagger_with_conll2003", "f1-measure-overall", 0.6, 0.25),
    ],
)
def test_a_mixed_model_learns(tmp_path, name, metric, floor, f1_on_raw_text):
    epochs = 10 if "conll2003" in name else 5
    run = train(config(f"{FOLDER}/{name}.jsonnet", trainer__num_epochs=epochs), tmp_path)
    assert run.metrics[f"test_{metric}"] > floor
    assert_predicts(run, "chinese" if "lexicon" in name else "english", f1_on_raw_text)


def test_the_reasoner_starts_from_a_crf_taggers_weights(tmp_path, monkeypatch):
    old = train(
        config(f"{FOLDER}/crf_tagger_with_reader.jsonnet", trainer__num_epochs=2), tmp_path / "a"
    )
    monkeypatch.setenv("CRF_ARCHIVE", str(old.archive))
    settings = config(f"{FOLDER}/reasoner_from_crf_tagger.jsonnet", trainer__num_epochs=3)
    settings["trainer"]["no_grad"] = ["^(text_field_embedder|encoder)"]

    new = train(settings, tmp_path / "b")

    old.archive.unlink()
    for part in ("text_field_embedder", "encoder"):
        torch.testing.assert_close(*(dict(getattr(r.model, part).state_dict()) for r in (old, new)))
    assert new.metrics["test_f1-measure-pass2"] > 0.5
    assert_predicts(new, "english", 0.4)


@pytest.fixture(scope="module")
def transformer_run(tmp_path_factory, tiny_bert):
    arguments = {
        "model_name": json.dumps(str(tiny_bert)),
        "dim": "16",
        "max_length": str(MAX_PIECES),
    }
    path = ROOT / FOLDER / "entity_tagger_with_transformer.jsonnet"
    settings = json.loads(_jsonnet.evaluate_file(str(path), tla_codes=arguments))
    settings["trainer"]["optimizer"] = {"type": "adam", "lr": 0.02}
    return train(settings, tmp_path_factory.mktemp("run"))


def test_entity_tagger_on_a_transformer(transformer_run):
    tagger, texts = load(transformer_run.archive), [*demo_texts("english"), "\ufffd", "\u200d \x01"]
    assert transformer_run.metrics["test_f1-measure-overall"] > 0.35
    assert_same_entities([tagger(text) for text in texts], list(tagger.pipe(texts)))
    assert_predicts(transformer_run, "english", 0.3)


# [CLS] and [SEP] take two of the pieces.
@pytest.mark.parametrize("length", [MAX_PIECES - 3, MAX_PIECES - 2, MAX_PIECES - 1, 5000])
def test_the_last_token_reaches_the_transformer_at_and_past_its_limit(transformer_run, length):
    tagger, seen = load(transformer_run.archive), []
    embedder = tagger.backend.model.text_field_embedder
    embedder.register_forward_hook(lambda module, inputs, output: seen.append(output[0]))
    tagger("1 " * (length - 1) + "2")
    tagger("1 " * (length - 1) + "3")
    assert len(seen[0]) == length
    assert not torch.allclose(seen[0][-1], seen[1][-1])


def test_a_transformer_archive_loads_with_or_without_position_ids(transformer_run, tmp_path):
    model = transformer_run.model
    key = next(k for k in model.state_dict() if k.endswith("position_embeddings.weight"))
    key = key.replace("position_embeddings.weight", "position_ids")
    without = {name: value for name, value in model.state_dict().items() if name != key}
    for weights in (without, {**without, key: torch.arange(MAX_PIECES)[None]}):
        assert tuple(model.load_state_dict(weights, strict=False)) == ([], [])


def test_every_trained_parameter_gets_a_gradient_as_ddp_needs(transformer_run):
    parameters = transformer_run.model.named_parameters()
    assert [name for name, p in parameters if p.requires_grad and p.grad is None] == []
