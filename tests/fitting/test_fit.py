import errno
import json
import random
import shutil
import string
from unittest.mock import Mock

import pytest
import torch
from filelock import FileLock

import ner_reasoning
from ner_reasoning import DataError, load, read_documents
from ner_reasoning.commands.main import make_parser
from ner_reasoning.commands.options import keywords
from ner_reasoning.evaluation.comparison import calibration_error, compare
from ner_reasoning.fitting import demo_models
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.training_progress import TrainingProgress
from ner_reasoning.text.case_and_script import recased
from ner_reasoning.training.checkpointer import is_whole
from tests.helpers import (
    DEMO,
    assert_same_entities,
    cli,
    config,
    named,
    read_jsonl,
    write,
    write_jsonl,
)
from tests.short_forms import count_right

ENGLISH = DEMO / "english"
SMALL = ("--train", ENGLISH / "dev.jsonl")
DEV = ("--dev", ENGLISH / "test.jsonl")


def scores_in(folder):
    return json.loads((folder / "scores.json").read_text())


def test_the_archive_is_what_was_scored_and_needs_no_encoder(tmp_path, monkeypatch, tiny_roberta):
    encoder, out = shutil.copytree(tiny_roberta, tmp_path / "encoder"), tmp_path / "out"
    ner_reasoning.convert(ENGLISH / "test.jsonl", columns := tmp_path / "more.txt")
    files = (*SMALL, "--train", columns, "--test", ENGLISH / "train.jsonl")
    monkeypatch.setattr("ner_reasoning.fitting.trials.other_margin", lambda *_: None)

    outcome = cli("fit", *files, "--encoder", encoder, "--epochs", 6, "-o", out)

    shutil.rmtree(encoder)
    gold, scores = read_documents(ENGLISH / "train.jsonl"), scores_in(out)["test"]
    predicted = list(load(out).pipe(gold))
    f1 = compare(gold, predicted)["overall"]["f1"]
    assert f1 > 0.2 and f1 == pytest.approx(scores["overall"]["f1"], abs=0.01)
    assert calibration_error(gold, predicted) == pytest.approx(
        scores["calibration_error"], abs=0.01
    )
    assert "Learning from 30 documents" in outcome.err and "INFO" not in outcome.err
    assert "second pass changed F1" in outcome.out and "Next: ner-reasoning tag" in outcome.out
    assert "Epoch 0/" in (out / "fit.log").read_text()
    files = "config.jsonnet fit.log metrics.json model.tar.gz scores.json seen.json"
    assert sorted(path.name for path in out.glob("[!.]*")) == files.split()


@pytest.mark.parametrize(("preset", "layers"), [("fast", 0), ("accurate", 3)])
def test_the_other_presets(tmp_path, tiny_roberta, preset, layers):
    flags = ("--dev", ENGLISH / "test.jsonl", "--encoder", tiny_roberta, "--preset", preset)
    outcome = cli("fit", *SMALL, *flags, "--epochs", 30, "-o", tmp_path)
    modules = load(tmp_path).backend.model.modules()
    assert sum(type(module).__name__ == "RobertaLayer" for module in modules) == layers
    assert ("min on this CPU" in outcome.err) == (preset == "accurate")
    assert scores_in(tmp_path)["dev"]["overall"]["f1"] > 0.3


def test_the_demos_model_reads_the_document_in_any_case(demo_folder):
    tagger = load(demo_folder("english"), explain=True)
    first, last, total = count_right(tagger)
    assert first < 0.6 * total and last > 0.8 * total
    for change in (str.upper, str.lower):
        gold = [recased(document, change) for document in read_documents(ENGLISH / "test.jsonl")]
        assert compare(gold, list(tagger.pipe(gold)))["overall"]["f1"] > 0.85
    written, shipped = (
        config(demo_folder("english") / "config.jsonnet"),
        config("training_config/demo/english.jsonnet"),
    )
    assert (written["model"], written["trainer"]) == (shipped["model"], shipped["trainer"])


def test_traditional_characters_change_nothing(tmp_path):
    chinese = DEMO / "chinese"
    lists = {"lexicon": chinese / "lexicon.txt", "names": write(tmp_path / "n", "廣州\t城市\n")}
    tagger = ner_reasoning.fit(
        chinese / "dev.jsonl",
        tmp_path / "out",
        dev=chinese / "test.jsonl",
        encoder="none",
        epochs=25,
        **lists,
    )
    simple, traditional = map(
        tagger.using(threshold=0.001),
        ["总经理刘东华说，他将去广州。", "總經理劉東華說，他將去廣州。"],
    )
    assert_same_entities([simple], [traditional])


def test_a_name_list_is_learned_saved_and_can_be_changed(tmp_path):
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_uppercase, k=5)).title() for _ in range(300)]
    kinds = {word: rng.choice(["staff", "client"]) for word in words}
    labels = {"staff": "PER", "client": "ORG"}
    rows = [{"text": f"{w} rang.", "entities": [[0, 5, labels[k]]]} for w, k in kinds.items()]
    names = write(tmp_path / "names.tsv", "".join(f"{w}\t{k}\n" for w, k in kinds.items()))
    corpus, out = write_jsonl(tmp_path / "a.jsonl", rows[:200]), tmp_path / "out"

    flags = ("--dev", write_jsonl(tmp_path / "b.jsonl", rows[250:]), "--encoder", "none")

    outcome = cli("fit", "--train", corpus, "--names", names, *flags, "--epochs", 20, "-o", out)

    names.unlink()
    dev, unseen = scores_in(out)["dev"], words[200:220]
    assert (
        dev["overall"]["f1"] > dev["f1_without_names"] + 0.2
        and "With an empty name list" in outcome.out
    )

    def found(words, **settings):
        return [named(d)[0][1] for d in load(out, **settings).pipe(f"{w} rang." for w in words)]

    listed = [labels[kinds[word]] for word in unseen]
    assert found(unseen) == listed
    assert found(unseen, names=dict.fromkeys(unseen, "client")) == ["ORG"] * 20
    more = {"Zzyzx": "staff", "Qwrtp": "client"}
    assert found([*more, *unseen], extra_names=more) == ["PER", "ORG", *listed]
    row = load(out, explain=True, extra_names=more)("Zzyzx rang.").to_json()
    assert row["names"] == [{"start": 0, "end": 5, "text": "Zzyzx", "label": "staff"}]
    with pytest.raises(DataError, match=r"knows the types \['client', 'staff'\], not 'PER'"):
        load(out, extra_names={"Li": "PER"})


def test_a_model_with_no_list_refuses_one(english_run):
    with pytest.raises(DataError, match="trained with --names"):
        load(english_run.archive, names={"Li": "PER"})


@pytest.mark.parametrize("fault", ["interrupt", "full disk", "full disk at the end"])
def test_it_goes_on_after_a_fault(tmp_path, tiny_roberta, monkeypatch, fault):
    arguments = ("fit", *SMALL, "--encoder", tiny_roberta, "--epochs", 4, *DEV, "-o")
    monkeypatch.setattr("ner_reasoning.fitting.trials.other_margin", lambda *_: None)
    first, moved = tmp_path / "first", tmp_path / "moved [2]"

    def fail(*_, **given):
        if given.get("epoch", 2) == 2:
            raise (
                KeyboardInterrupt
                if fault == "interrupt"
                else OSError(errno.ENOSPC, "No space left")
            )

    with monkeypatch.context() as patch:
        if fault.endswith("end"):
            patch.setattr("tarfile.TarFile.add", fail)
        else:
            patch.setattr(TrainingProgress, "on_epoch", fail)
        stopped = cli(*arguments, first)
    assert stopped.status == (130 if fault == "interrupt" else 1)
    assert fault == "interrupt" or "cannot be written: No space left" in stopped.err
    assert not (first / "model.tar.gz").exists()
    first.rename(moved)
    corpus = shutil.copy(SMALL[1], tmp_path / "copy.jsonl")
    arguments = ("fit", "--train", corpus, *arguments[3:], moved)

    resumed = cli(*arguments)

    assert resumed.status == 0 and (fault.endswith("end") or "from epoch 3 of 4" in resumed.err)
    dev = read_documents(DEV[1])
    f1 = compare(dev, list(load(moved).pipe(dev)))["overall"]["f1"]
    assert f1 == scores_in(moved)["dev"]["overall"]["f1"]
    saved = (moved / "model.tar.gz").read_bytes()
    assert cli(*arguments).out == resumed.out
    assert "comes from other files or flags" in cli(*arguments, "--seed", 2).err
    write_jsonl(corpus, read_jsonl(corpus)[1:])
    assert "comes from other files or flags" in cli(*arguments).err
    assert (moved / "model.tar.gz").read_bytes() == saved


def test_force_replaces_a_run_and_nothing_else(tmp_path):
    flags = (*SMALL, *DEV, "--encoder", "none", "--epochs", 1, "-o", tmp_path)
    mine = write(tmp_path / "data" / "notes.txt", "mine")
    assert cli("fit", *flags).status == 0 and cli("fit", *flags, "--seed", 2).status == 1
    assert cli("fit", *flags, "--seed", 2, "--force").status == 0
    assert config(tmp_path / "config.jsonnet")["random_seed"] == 2 and mine.read_text() == "mine"
    again = cli("fit", "--from", tmp_path, *SMALL, "-o", tmp_path, "--force")
    assert "this is also an input" in again.err and (tmp_path / "model.tar.gz").exists()


def test_the_demo_leaves_a_users_run_alone(tmp_path):
    mine = write(tmp_path / "english" / "config.jsonnet", "mine")
    with pytest.raises(DataError, match="comes from other files or flags"):
        demo_models._demo("english", tmp_path, force=False)
    assert mine.read_text() == "mine"


def test_the_flags_and_the_keywords_have_the_same_defaults():
    flags = make_parser("fit").parse_args(["fit", "--train", "a", "-o", "b"])
    assert Options.of(**keywords(flags, "output", "device", "force")) == Options.of("a")


def test_each_fault_gives_one_message_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.model_info", Mock(side_effect=ConnectionError))
    monkeypatch.delattr("ner_reasoning.fitting.base.open_archive")  # No fault waits for the base.
    bad = write(tmp_path / "bad.jsonl", '{"text": "Li"}\n{"text": \n')
    for flags, message in [
        (["--train", bad], "bad.jsonl, line 2"),
        ([*SMALL, "--test", bad], "bad.jsonl, line 2"),
        ([*SMALL, "--names", write(tmp_path / "n.tsv", "Li\tPER\nOslo\n")], "n.tsv, line 2"),
        ([*SMALL, "--encoder", "no-such/encoder"], "--encoder FOLDER for a copy on disk"),
        ([*SMALL, "--encoder", tmp_path], "this folder holds no usable encoder"),
        ([*SMALL, "--encoder", "none", "--preset", "accurate"], "so it needs one"),
    ]:
        outcome = cli("fit", *flags, "-o", tmp_path / "out")
        assert outcome.status == 1 and message in outcome.err and outcome.err.count("\n") == 1
        assert not (tmp_path / "out").exists()


def test_a_folder_in_use_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"):
        assert "another `fit`" in cli("fit", *SMALL, "--encoder", "none", "-o", tmp_path).err


def test_a_checkpoint_that_torch_closed_early_is_not_whole(tmp_path):
    class Interrupting:
        def __reduce__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        torch.save({"a": Interrupting()}, tmp_path / "cut.th")
    torch.save({"a": torch.ones(1)}, tmp_path / "whole.th")
    assert is_whole(tmp_path / "whole.th") and not is_whole(tmp_path / "cut.th")
