import json
import re
import shutil

import pytest
import torch

import ner_reasoning
from ner_reasoning import load, read_documents
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.fitting.base import Base, named_base
from ner_reasoning.fitting.dataset import make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.recipe import Choice, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.predictors.base_model import BaseModel
from tests.helpers import (
    DEMO,
    assert_same_entities,
    cli,
    config,
    demo_texts,
    named,
    read_jsonl,
    texts_file,
    train,
    write,
    write_jsonl,
)

ENGLISH = DEMO / "english"
DEV = ENGLISH / "dev.jsonl"


def test_a_continued_model_starts_out_as_the_old_one(tmp_path, first_fit):
    options = Options.of(ENGLISH / "train.jsonl", from_model=first_fit / "run")
    dataset = make_dataset(options, base := named_base(options))
    run = Runs(make_recipe(options, dataset, base), tmp_path, -1).trial(Choice(), dataset)
    (callback,) = run.trainer._callbacks[:1]
    callback.on_start(run.trainer)
    assert run.model.vocab.get_vocab_size() > base.model.vocab.get_vocab_size()
    run.model.decoders[0].decoders[0].emission.bias.data[5:9] = -1e3  # ORG is between LOC and PER.
    texts, settings = demo_texts("english"), Settings(spread=False)
    new, old = (list(Tagger(each, settings).pipe(texts)) for each in (run.backend(), base.backend))
    assert_same_entities(new, old)


@pytest.mark.parametrize("start", ["from_model", "base"])
def test_train_makes_the_same_model_of_the_config_that_fit_wrote(
    tmp_path, frozen_fit, monkeypatch, start
):
    monkeypatch.setattr("ner_reasoning.fitting.trials.other_margin", lambda *_: None)
    # A cached passage has been rounded, and loading an encoder draws random numbers.
    monkeypatch.setattr(Runs, "encode", lambda *_: None)
    monkeypatch.setattr(BaseModel, "on_start", seeded_after(BaseModel.on_start))
    monkeypatch.setattr(Base, "similar_labels", lambda *_: {n: n for n in ("LOC", "ORG", "PER")})
    files = {"train": ENGLISH / "test.jsonl", "dev": ENGLISH / "train.jsonl"}
    fitted = ner_reasoning.fit(output=tmp_path / "a", epochs=1, **files, **{start: frozen_fit})

    assert cli("train", tmp_path / "a" / "config.jsonnet", "-s", tmp_path / "b").status == 0

    trained = load(tmp_path / "b" / "model.tar.gz").backend.model.state_dict()
    torch.testing.assert_close(trained, fitted.backend.model.state_dict(), atol=1e-4, rtol=0)


def seeded_after(function):
    def call(*arguments, **keywords):
        function(*arguments, **keywords)
        torch.manual_seed(0)

    return call


def test_a_new_label_is_learned_though_the_old_documents_lack_it(tmp_path, first_fit):
    new = write_jsonl(tmp_path / "new.jsonl", read_jsonl(ENGLISH / "train.jsonl")[60:])
    files = ("--train", first_fit / "old.jsonl", new, "--test", ENGLISH / "test.jsonl")

    outcome = cli("fit", "--from", first_fit / "run", *files, "--epochs", 5, "-o", tmp_path / "run")

    assert "old F1" in outcome.out and "has no ['ORG']" in outcome.err
    # These have an unmarked ORG, and were trained on.
    old = read_documents(ENGLISH / "train.jsonl")[:60]
    assert compare(old, list(load(tmp_path / "run").pipe(old)))["labels"]["ORG"]["recall"] > 0.5
    scores = json.loads((tmp_path / "run" / "scores.json").read_text())["test"]
    assert scores["old"]["labels"]["ORG"]["f1"] == 0 < 0.6 < scores["labels"]["ORG"]["f1"]
    # The folds hold only the new documents, since the old model has learned the others.
    assert json.loads((tmp_path / "run" / "scores.json").read_text())["dev"]["documents"] == 50


def test_going_on_hides_no_false_entity_of_the_test(tmp_path, first_fit):
    test = write_jsonl(tmp_path / "t.jsonl", [{"text": "Li in Rome", "entities": [[0, 2, "PER"]]}])
    options = Options.of(DEV, test=test, from_model=first_fit / "run")
    (document,) = make_dataset(options, named_base(options)).test
    assert not document.partial


def test_an_archive_that_has_left_its_run_needs_a_dev(tmp_path, first_fit):
    archive = shutil.copy(first_fit / "run" / "model.tar.gz", tmp_path)
    assert "Give --dev" in cli("fit", "--from", archive, "--train", DEV, "-o", tmp_path / "a").err


def test_going_on_needs_no_encoder_folder_and_warns_of_a_loss(tmp_path, frozen_fit):
    swap = {"PER": "LOC", "LOC": "PER", "ORG": "ORG"}
    ner_reasoning.convert(DEV, swapped := tmp_path / "swapped.jsonl", labels=swap)
    flags = ("--train", swapped, "--dev", ENGLISH / "test.jsonl", "--epochs", 15)
    outcome = cli("fit", "--from", frozen_fit, *flags, "-o", tmp_path / "b")
    assert re.search("worse than the old model on .*PER", outcome.out)
    gold = read_documents(swapped)
    assert compare(gold, list(load(tmp_path / "b").pipe(gold)))["overall"]["f1"] > 0.5


def test_what_cannot_be_continued_is_refused(tmp_path, first_fit, chinese_run):
    flags = ("--train", ENGLISH / "dev.jsonl", "-o", tmp_path / "run")
    assert "parts that `fit` uses" in cli("fit", "--from", chinese_run.archive, *flags).err
    assert (
        "cannot take ['preset']"
        in cli("fit", "--from", first_fit / "run", "--preset", "fast", *flags).err
    )
    settings = config(first_fit / "run" / "config.jsonnet", train_data_path=DEV)
    archive = str(first_fit / "run" / "model.tar.gz")
    settings.update(model={"type": "from_archive", "archive_file": archive})
    settings.update(vocabulary={"type": "extend", "directory": archive})
    with pytest.raises(Exception, match=r"labels \['ORG'\], which this model could never predict"):
        train(settings, tmp_path / "stock")


def test_a_student_learns_from_its_teacher_and_is_scored_on_gold(tmp_path, tiny_roberta):
    texts = texts_file(tmp_path / "in.jsonl", demo_texts("english") + demo_texts("english", "dev"))
    flags = (
        "--train",
        ENGLISH / "dev.jsonl",
        "--unlabelled",
        texts,
        "--encoder",
        tiny_roberta,
        "--epochs",
        3,
    )

    outcome = cli("fit", *flags, "-o", tmp_path / "run")

    (taught,), (dev,) = (
        map(read_documents, (tmp_path / "run.private/data").glob(f"{p}.*"))
        for p in ("train", "dev")
    )
    guessed = [document for document in taught if document.model_labelled]
    assert [document.text for document in guessed] == demo_texts("english")
    teacher = load(tmp_path / "run/teacher", threshold=0.005, spread=False)
    for document, tagged in zip(guessed, teacher.pipe(guessed), strict=True):
        expected = {entity.span: entity.confidence for entity in tagged.entities}
        assert document.probable == pytest.approx(expected, abs=2e-3) and len(expected) > 1
        assert document.spans() == [span for span, p in document.probable.items() if p > 0.5]
    assert not any(document.model_labelled for document in dev) and "The teacher" in outcome.out
    assert not any(
        "Roberta" in type(m).__name__ for m in load(tmp_path / "run").backend.model.modules()
    )
    assert cli("fit", *flags, "-o", tmp_path / "run").out == outcome.out


def test_any_model_can_teach_and_says_nothing_of_a_label_that_it_lacks(tmp_path, first_fit):
    texts = texts_file(tmp_path / "in.jsonl", demo_texts("english"))
    teaching = {"unlabelled": texts, "teacher": first_fit / "run"}
    ner_reasoning.fit(DEV, tmp_path / "run", encoder="none", epochs=1, **teaching)
    saved = read_documents(tmp_path / "run.private" / "data" / "train.jsonl")
    guessed = [document for document in saved if document.model_labelled]
    teacher = load(first_fit / "run", threshold=0.501, spread=False)
    assert list(map(named, guessed)) == list(map(named, teacher.pipe(guessed)))
    assert [document.partial for document in guessed] == [{"ORG": 0}] * 15


def test_teacher_and_student_are_scored_on_the_same_unseen_documents(tmp_path, first_fit):
    texts = texts_file(tmp_path / "in.jsonl", demo_texts("english", "train")[60:70])
    known, new = read_jsonl(first_fit / "old.jsonl")[:3], read_jsonl(ENGLISH / "test.jsonl")
    flags = ("--unlabelled", texts, "--teacher", first_fit / "run", "--encoder", "none")
    test = write_jsonl(tmp_path / "test.jsonl", known + new)

    outcome = cli(
        "fit", "--train", DEV, "--test", test, *flags, "--epochs", 15, "-o", tmp_path / "s"
    )

    teaching = json.loads((tmp_path / "s" / "scores.json").read_text())["teaching"]
    gold = read_documents(ENGLISH / "test.jsonl")
    assert (teaching["documents"], teaching["same_documents"]) == (len(new), True)
    for name, model in (("teacher", first_fit / "run"), ("student", tmp_path / "s")):
        f1 = compare(gold, list(load(model).pipe(d.text for d in gold)))["overall"]["f1"]
        assert 0.4 < teaching[name]["f1"] == pytest.approx(f1)
        assert f"The {name} has an F1 of {100 * f1:.2f}" in outcome.out


def test_a_planted_error_is_disputed_first(tmp_path):
    places = ["Oslo", "Leeds", "Paris", "Rome"]
    text, spans = "", []
    for number in range(40):
        text += "We flew to "
        spans.append([len(text), len(text) + len(place := places[number % 4]), "LOC"])
        text += f"{place} with "
        spans.append([len(text), len(text) + 4, "PER"])
        text += "Anna yesterday. "
    spans[50][2] = "PER"
    corpus = write_jsonl(tmp_path / "a.jsonl", [{"text": text, "entities": spans}])
    (report,) = json.loads(cli("check-data", corpus, "--model", "none", "--json").out)
    first = report["disputed"][0]
    assert [first["gold"][key] for key in ("start", "end", "label")] == spans[50]
    assert (first["kind"], first["model"]["label"]) == ("label", "LOC")


def test_going_on_with_a_lexicon_of_vectors_and_a_nested_label(tmp_path):
    rows = [
        {"text": f"{name}在北京大学。", "entities": [[3, 7, "ORG"]]} for name in ("李明", "王五")
    ]
    vectors = write(tmp_path / "v.txt", "北京 1 2\n大学 3 4\n")
    old = write_jsonl(tmp_path / "old.jsonl", rows)
    ner_reasoning.fit(old, tmp_path / "a", lexicon=vectors, encoder="none", epochs=5)
    vectors.unlink()
    row = {"text": "赵六在南京大学。", "entities": [[3, 7, "ORG"], [3, 5, "LOC"]]}
    new = write_jsonl(tmp_path / "new.jsonl", [row])
    tagger = ner_reasoning.fit([old, new], tmp_path / "b", from_model=tmp_path / "a")
    assert named(tagger(row["text"])) == [("南京", "LOC"), ("南京大学", "ORG")]


def test_a_teacher_that_does_not_say_what_it_learned_gets_no_score_on_train(tmp_path, first_fit):
    texts = texts_file(tmp_path / "in.jsonl", demo_texts("english"))
    teacher = shutil.copy(first_fit / "run" / "model.tar.gz", tmp_path)
    teaching = {"unlabelled": texts, "teacher": teacher, "encoder": "none", "epochs": 1}
    ner_reasoning.fit(first_fit / "old.jsonl", tmp_path / "run", **teaching)
    scores = json.loads((tmp_path / "run" / "scores.json").read_text())["teaching"]
    assert (scores["teacher"]["f1"], scores["same_documents"]) == (None, False)
