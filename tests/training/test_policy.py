import json
import random

import pytest
import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.token_embedders.pass_policy import PassChoices, PassPolicy
from ner_reasoning.text.document import Span
from ner_reasoning.training.metrics import sentence_reward
from tests.helpers import tiny_config, train, write, write_jsonl

CUES = "一二三"


def counting_tagger(tmp_path):
    """A fixed tagger that labels 名 by the number of passes; a cue says which is right."""
    rng = random.Random(0)
    cues = [rng.randrange(3) for _ in range(300)]
    rows = [{"text": CUES[cue] + "名", "entities": [[1, 2, f"L{cue + 1}"]]} for cue in cues]
    path = str(write_jsonl(tmp_path / "a.jsonl", rows))
    settings = tiny_config(
        "chinese",
        train_data_path=path,
        validation_data_path=path,
        dataset_reader__token_indexers__tokens__lexicon_file=write(tmp_path / "w.txt", "一名"),
        model__encoder={"type": "pass_through", "input_dim": 12},
        model__decoder="crf",
        data_loader__batch_sampler__max_tokens=60,
        trainer__optimizer__lr=0.1,
    )
    settings["trainer"]["no_grad"] = ["^(?!.*policy)"]
    for key in ("random_seed", "numpy_seed", "pytorch_seed"):
        del settings[key]
    loop = TrainModel.from_params(Params(settings), serialization_dir=str(tmp_path), local_rank=0)

    for parameter in loop.model.parameters():
        parameter.data.zero_()
    memory = loop.model.text_field_embedder.token_embedder_tokens
    memory.embedding.vectors.zero_()
    for axis, character in enumerate(CUES + "名"):
        memory.embedding.vectors[loop.model.vocab.get_token_index(character), axis] = 1
    memory.updates[0].weight.data[0, 0] = memory.updates[0].bias.data[0] = 1  # counts the passes
    emission = loop.model.decoders[0].emission
    emission.weight.data[0, :3] = 100  # a cue is O
    for count in (1, 2, 3):  # S-L{count} scores -(passes - count)^2, plus what all share
        emission.weight.data[4 * count, 8], emission.bias.data[4 * count] = 2 * count, -(count**2)
    return loop, [cues.count(cue) / len(cues) for cue in range(3)]


def test_the_policy_learns_the_number_of_passes_that_each_sentence_needs(tmp_path):
    loop, shares = counting_tagger(tmp_path)
    metrics = loop.run()
    pretraining = json.loads((tmp_path / "metrics_epoch_1.json").read_text())
    assert pretraining["training_reward"] == pytest.approx(1 / 3, abs=0.1)
    assert pretraining["training_memory-passes-3"] == pytest.approx(1 / 3, abs=0.1)
    assert metrics["validation_reward"] == metrics["validation_f1-measure-overall"] == 1
    assert [metrics[f"validation_memory-passes-{count}"] for count in (1, 2, 3)] == shares


def test_the_archived_model_comes_from_the_second_phase(tmp_path):
    # By this metric every epoch is worse than the one before, and patience is short.
    settings = tiny_config(
        "chinese", trainer__validation_metric="+loss", trainer__optimizer__lr=0.003
    )
    settings["trainer"]["patience"] = 1
    run = train(settings, tmp_path)
    assert (run.metrics["best_epoch"], run.metrics["epoch"]) == (2, 3)
    weights = torch.load(tmp_path / "best.th")
    assert weights["text_field_embedder.token_embedder_tokens.policy.scorer.weight"].any()


def test_a_schedule_with_no_second_phase_is_refused(tmp_path):
    with pytest.raises(ConfigurationError, match="the policy is never trained"):
        train(tiny_config("chinese", trainer__num_epochs=2), tmp_path)


def test_the_reward_is_the_sentences_f1():
    a, b, c = (Span(start, start + 1, "X") for start in range(3))
    assert sentence_reward({a, b}, {a}) == 2 / 3
    assert sentence_reward(set(), {c}) == sentence_reward({a}, {c}) == 0
    assert sentence_reward(set(), set()) == 1


def test_a_cost_for_each_pass_comes_off_the_reward():
    choices = PassChoices(torch.tensor([1, 4]), torch.tensor([-1.0, -2.0]))
    loss = PassPolicy(2, weight=1, pass_cost=0.1).loss(choices, torch.tensor([1.0, 0.5]))
    assert loss.item() == pytest.approx(1 * 0.9 + 2 * 0.1)
