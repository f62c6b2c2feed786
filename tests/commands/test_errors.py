"""Each fault gives one message and a non-zero status."""

import io
import json
import os
import re
import tarfile

import pytest
import torch
from filelock import FileLock

from ner_reasoning import DataError, load
from tests.helpers import DEMO, ROOT, cli, tiny_config, write

INPUT = DEMO / "english" / "input.jsonl"
WILD = {"type": "sgd", "lr": 9e18, "weight_decay": 1}
TYPED = {"type": "reasoning", "decoder": "crf", "reasoner": "typed"}


def assert_fails(outcome, message):
    last = outcome.err.strip().split("\n")[-1].split("\r")[-1]
    assert outcome.status == 1
    assert last.startswith("ner-reasoning: error: ") and message in last
    assert "Traceback" not in outcome.err + outcome.out


def train(tmp_path, **overrides):
    path = write(tmp_path / "config.json", json.dumps(tiny_config("english", **overrides)))
    return cli("train", path, "-s", tmp_path / "run", "--force")


def test_faults_in_training(tmp_path):
    assert_fails(train(tmp_path, train_data_path="absent.txt"), "absent.txt: no such file")
    empty = write(tmp_path / "empty.txt", "")
    assert_fails(train(tmp_path, train_data_path=empty), "empty.txt: the corpus is empty")
    in_workers = {"batch_size": 2, "num_workers": 1}
    assert_fails(train(tmp_path, train_data_path=empty, data_loader=in_workers), "corpus is empty")
    assert_fails(train(tmp_path, model__encoder__input_size=7), "but got 12 and 7")
    assert_fails(cli("train", "absent.jsonnet", "-s", tmp_path / "other"), "absent.jsonnet")


def test_an_unset_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("NER_DATA", raising=False)
    config = ROOT / "training_config" / "papers" / "ammnht_weibo.jsonnet"
    assert_fails(cli("train", config, "-s", tmp_path), "the environment variable NER_DATA")


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_missing_or_truncated_archive(tmp_path, english_run, command):
    whole = english_run.archive.read_bytes()
    for size in (0, len(whole) // 2, len(whole) - 4):
        cut = write(tmp_path / "cut.tar.gz", whole[:size])
        assert_fails(cli(command, cut, INPUT), "cut.tar.gz: the archive is damaged or cut short")
    assert_fails(cli(command, "absent.tar.gz", INPUT), "absent.tar.gz: no such file")


@pytest.mark.parametrize("kind", ["parent", "link"])
def test_an_archive_that_reaches_outside_its_folder_is_refused(tmp_path, monkeypatch, kind):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    names = {"parent": "../../escaped", "link": "link"}
    member = tarfile.TarInfo(names[kind])
    if kind == "link":
        member.type, member.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "bad.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO())

    with pytest.raises(DataError, match="refused"):
        load(tmp_path / "bad.tar.gz")
    for command in ("predict", "evaluate"):
        assert_fails(cli(command, tmp_path / "bad.tar.gz", INPUT), "refused")
    assert not (tmp_path / "escaped").exists()


def test_an_input_is_never_overwritten(tmp_path, english_run):
    path = write(tmp_path / "a.jsonl", INPUT.read_bytes())
    assert_fails(cli("convert", path, path), "also an input")
    assert_fails(cli("predict", english_run.archive, path, "--output-file", path), "also an input")
    assert path.read_bytes() == INPUT.read_bytes()


def test_a_brat_text_or_a_folders_file_is_an_input_too(tmp_path, english_run):
    text = write(tmp_path / "a.txt", "Li won")
    write(tmp_path / "a.ann", "T1\tPER 0 2\tLi\n")
    assert_fails(cli("convert", tmp_path / "a.ann", text), "also an input")
    flags = ("--use-dataset-reader", "--output-file", text)
    assert_fails(cli("predict", english_run.archive, tmp_path, *flags), "also an input")
    assert_fails(cli("predict", english_run.archive, "absent", *flags), "absent: no such file")
    assert text.read_text() == "Li won"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "every line failed"),
        (["--batch-size", "0"], "must be 1 or more"),
        (["--predictor-args", '{"known_names": ["Li"]}'], "a file's name or a mapping"),
        (["-o", "out.jsonl"], "the output is --output-file"),
        (["--predictor-args", "{explain: true}"], "expected a JSON object"),
        (["--predictor-args", '{"max_characters": "5"}'], "must be a whole number"),
        (["--predictor-args", '{"explian": true}'], "not ['explian']"),
    ],
)
def test_mistakes_with_predict(english_run, flags, message):
    columns = DEMO / "english" / "four_columns.txt"
    assert_fails(cli("predict", english_run.archive, columns, *flags), message)


def test_no_output_replaces_a_gold_file_or_a_list(tmp_path, english_run):
    gold, names = write(tmp_path / "a.jsonl", INPUT.read_bytes()), write(tmp_path / "n", "Li\tPER")
    for flag in ("--output-file", "--predictions-output-file"):
        assert_fails(cli("evaluate", english_run.archive, gold, flag, gold), "also an input")
    forced = {"known_names": str(names), "force_known_names": True}
    for command, flag in (("tag", "-o"), ("predict", "--output-file")):
        flags = (flag, names, "--predictor-args", json.dumps(forced))
        assert_fails(cli(command, english_run.archive, gold, *flags), "also an input")
    columns = DEMO / "english" / "four_columns.txt"
    flags = ("--output-file", gold, "--force")
    assert_fails(cli("predict", english_run.archive, columns, *flags), "every line")
    assert (gold.read_bytes(), names.read_text()) == (INPUT.read_bytes(), "Li\tPER")


def test_a_second_run_on_one_output_is_refused(tmp_path, english_run, monkeypatch):
    monkeypatch.setattr("ner_reasoning.inference.tagging.resumable._LOCK_SECONDS", 0)
    with FileLock(tmp_path / "out.lock"):
        assert_fails(cli("tag", english_run.archive, INPUT, "-o", tmp_path / "out"), "another run")
    assert not (tmp_path / "out").exists()


def test_an_id_that_is_no_number_becomes_null(tmp_path, english_run):
    path = write(tmp_path / "a.jsonl", '{"id": [NaN, -Infinity, 1e999, 1.5], "text": "Li"}')
    assert cli("tag", english_run.archive, path).out.startswith('{"id": [null, null, null, 1.5]')


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model__dropout": 30}, "a setting is at fault: dropout probability"),
        ({"model__encoder__hidden_size": -1}, "hidden_size"),
        ({"trainer__num_epochs": 0}, "`num_epochs` must be 1 or more"),
        ({"trainer__optimizer": WILD}, "the loss became NaN"),
        ({"trainer__optimizer": WILD, "model__decoder": TYPED}, "the loss became NaN"),
        ({"trainer__optimizer__lr": 1e38}, "the loss became NaN"),
    ],
)
def test_a_bad_number_in_a_config(tmp_path, overrides, message):
    assert_fails(train(tmp_path, **overrides), message)


def test_recovering_with_a_changed_path(tmp_path):
    assert train(tmp_path, trainer__num_epochs=1).status == 0
    moved = json.dumps({"train_data_path": {"path": str(INPUT)}})
    outcome = cli(
        "train", tmp_path / "config.json", "-s", tmp_path / "run", "--recover", "-o", moved
    )
    assert_fails(outcome, "['train_data_path', 'train_data_path.path'] differ")


@pytest.mark.skipif(torch.__version__ < "2", reason="after our message, torch 1.12 aborts")
def test_a_checkpoint_on_a_full_disk(tmp_path, monkeypatch):
    save = torch.save
    monkeypatch.setattr(torch, "save", lambda state, path: save(state, "/dev/full"))
    outcome = train(tmp_path)
    assert outcome.status == 1 and re.search("disk may be full|No space left", outcome.err)


def test_a_checkpoint_that_a_signal_breaks(tmp_path, monkeypatch):
    def interrupted(state, path):
        try:
            raise KeyboardInterrupt
        finally:
            raise RuntimeError("[enforce fail at inline_container.cc] unexpected pos")

    monkeypatch.setattr(torch, "save", interrupted)
    assert train(tmp_path).status == 130


def test_other_bad_input(tmp_path):
    header = write(tmp_path / "words.csv", "word,count\n")
    assert_fails(cli("check-data", INPUT, "--lexicon", header), "a header and no words")
    assert_fails(cli("check-data", INPUT, "--fields", '{"text": ["a"]}'), "the name of one key")
    write(tmp_path / "model" / "config.json", "{}")
    assert_fails(cli("tag", tmp_path / "model", INPUT), "lacks a `model`")
    failed = write(tmp_path / "failed.jsonl", '{"id": 1, "error": "too long"}')
    assert_fails(cli("score", INPUT, failed), "an input that failed: too long")


def test_a_dead_worker_names_the_likely_cause(tmp_path, monkeypatch, english_run):
    monkeypatch.setattr("ner_reasoning.inference.decoding.budget._BATCH_BYTES", 100)
    monkeypatch.setattr(
        "ner_reasoning.inference.tagging.streaming.answer_documents", lambda *_: os._exit(9)
    )
    assert_fails(cli("tag", english_run.archive, INPUT, "--workers", 2), "for want of memory")
