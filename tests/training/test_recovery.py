"""Training stops at each awkward point, with loader workers, and `--recover` finishes it."""

import json

import pytest
import torch

from ner_reasoning import fit, load
from ner_reasoning.modules.token_embedders.pretrained_encoder import encoder_of
from ner_reasoning.training.moving_average import KillSafeMovingAverage
from tests.helpers import DEMO, config, demo_texts, tiny_config, train

EPOCHS = 4


class Killed(BaseException):
    pass


def settings(**overrides):
    chosen = tiny_config("chinese", trainer__num_epochs=EPOCHS, **overrides)
    chosen["data_loader"]["num_workers"] = 2
    return chosen


def kill_while_writing(monkeypatch, name):
    """Leave half of the file called `name`, as a kill would."""
    save = torch.save

    def save_half(state, path):
        save(state, path)
        if str(path).endswith(name):
            with open(path, "r+b") as file:
                file.truncate(len(file.read()) // 2)
            raise Killed

    monkeypatch.setattr(torch, "save", save_half)


def vocabulary(folder):
    return {path.name: path.read_bytes() for path in (folder / "vocabulary").glob("[tle]*.txt")}


@pytest.mark.parametrize(
    "name",
    [
        "model_state_e1_b0.th",
        "training_state_e2_b0.th",
        "model_state_e3_b0.th",
        "training_state_e4_b0.th",
    ],
)
def test_recovery_from_a_half_written_checkpoint(tmp_path, monkeypatch, name):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill_while_writing(patch, name)
        train(settings(), tmp_path)
    before = vocabulary(tmp_path)

    run = train(settings(), tmp_path, recover=True)

    assert len(before) == 3 and vocabulary(tmp_path) == before
    epochs = [json.loads((tmp_path / f"metrics_epoch_{n}.json").read_text()) for n in range(EPOCHS)]
    assert ["validation_loss" in epoch for epoch in epochs] == [False, False, True, True]
    best = max((2, 3), key=lambda number: epochs[number]["validation_f1-measure-overall"])
    assert run.metrics["best_epoch"] == best
    assert load(run.archive)(demo_texts("chinese", "dev")[0]).entities


def test_a_best_epoch_whose_weights_were_not_written_yet_is_still_archived(tmp_path, monkeypatch):
    from allennlp.training import gradient_descent_trainer

    def kill(*arguments):
        raise Killed

    # By this metric the first validated epoch stays the best.
    config = settings(trainer__validation_metric="+loss", trainer__optimizer__lr=0.003)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(gradient_descent_trainer, "hardlink_or_copy", kill)
        train(config, tmp_path)
    expected = torch.load(tmp_path / "model_state_e3_b0.th")

    run = train(config, tmp_path, recover=True)

    assert run.metrics["best_epoch"] == 2
    torch.testing.assert_close(dict(run.model.state_dict()), dict(expected))
    torch.testing.assert_close(dict(torch.load(tmp_path / "best.th")), dict(expected))


def test_weight_averaging_follows_the_model_after_recovery(tmp_path, monkeypatch):
    # With no decay, the average is the latest weights.
    config = settings(trainer__moving_average={"type": "kill_safe", "decay": 0.0})
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill_while_writing(patch, "model_state_e3_b0.th")
        train(config, tmp_path)

    train(config, tmp_path, recover=True)

    latest = torch.load(tmp_path / "model_state_e4_b0.th")
    averages = torch.load(tmp_path / "training_state_e4_b0.th")["moving_average"]["shadows"]
    assert averages
    torch.testing.assert_close(averages, {name: latest[name] for name in averages})


def test_weight_averaging_goes_on_from_the_saved_average():
    def average_of(weight):
        return KillSafeMovingAverage([("weight", weight)], decay=0.75)

    saved, weight = average_of(torch.tensor(8.0)).state_dict(), torch.tensor(4.0)
    average = average_of(weight)
    average.load_state_dict(saved)
    average.apply()
    average.assign_average_value()
    assert weight == 7


def test_recovery_of_a_model_that_takes_its_frozen_encoder_from_another(
    tmp_path, monkeypatch, frozen_fit
):
    files = {"train": DEMO / "english" / "test.jsonl", "dev": DEMO / "english" / "train.jsonl"}
    fit(output=tmp_path / "fit", from_model=frozen_fit, epochs=2, **files)
    path = tmp_path / "fit" / "config.jsonnet"
    with monkeypatch.context() as patch, pytest.raises(Killed):
        kill_while_writing(patch, "model_state_e2_b0.th")
        train(config(path), tmp_path / "run")

    run = train(config(path), tmp_path / "run", recover=True)

    old, new = (encoder_of(load(each).backend.model) for each in (frozen_fit, run.archive))
    torch.testing.assert_close(new.frozen_weights(""), old.frozen_weights(""))
