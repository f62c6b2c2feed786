"""Starting from a base model, and the choices that the folds make."""

import json
import math
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from tqdm import tqdm

import ner_reasoning
from experiments.bases.ship import write_without_encoder
from ner_reasoning import DataError, load, read_documents
from ner_reasoning.evaluation.scoring import Score
from ner_reasoning.files.tarballs import rewritten
from ner_reasoning.fitting import trials
from ner_reasoning.fitting.base import Base, default_base
from ner_reasoning.fitting.dataset import make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.folds import make_folds
from ner_reasoning.fitting.recipe import Choice, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.model_paths import BASES, model_path
from ner_reasoning.predictors.archive import unpacked
from tests.helpers import (
    DEMO,
    assert_same_entities,
    cli,
    config,
    demo_texts,
    tiny_config,
    train,
    write,
)

ENGLISH = DEMO / "english"
RENAMED = {"PER": "a", "ORG": "b", "LOC": "c"}  # in the reverse order


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    path = tmp_path_factory.mktemp("renamed") / "dev.jsonl"
    ner_reasoning.convert(ENGLISH / "dev.jsonl", path, labels=RENAMED)
    return path


def assert_starts_out_as(base, options, folder, texts):
    dataset = make_dataset(options)
    labels = {new: old for old, new in RENAMED.items()}
    assert base.similar_labels(dataset.train).items() <= labels.items()

    run = Runs(make_recipe(options, dataset, base), folder, -1).trial(
        Choice({"labels": labels}), dataset
    )
    for callback in run.trainer._callbacks:
        callback.on_start(run.trainer)

    new = run.backend()
    new.set_temperature(1)
    base.backend.set_temperature(1)
    found, expected = (
        list(Tagger(backend, Settings(spread=False)).pipe(texts)) for backend in (new, base.backend)
    )
    for document in expected:
        document.entities = [replace(e, label=RENAMED[e.label]) for e in document.entities]
    assert any(document.entities for document in expected)
    assert_same_entities(found, expected)


def test_a_new_model_starts_out_as_its_base_under_other_labels(
    tmp_path, frozen_fit, tiny_roberta, renamed
):
    names = write(tmp_path / "names.tsv", "Leeds\ttown\n")  # an input that the base lacks
    options = Options.of(renamed, base=frozen_fit, names=names)
    assert_starts_out_as(Base(str(frozen_fit)), options, tmp_path, demo_texts("english"))


def test_a_fast_model_starts_out_as_its_base_with_other_characters(
    tmp_path, fast_fit, tiny_roberta, renamed
):
    options = Options.of(renamed, encoder=tiny_roberta, preset="fast")
    texts = [document.text for document in read_documents(renamed)]
    assert_starts_out_as(Base(str(fast_fit)), options, tmp_path, texts)


def test_a_tuned_encoder_can_be_a_base(tmp_path, tuned_fit, tiny_roberta, renamed):
    options = Options.of(renamed, base=tuned_fit)
    assert_starts_out_as(Base(str(tuned_fit)), options, tmp_path, demo_texts("english"))


def test_the_preset_small_tunes_its_base_and_needs_no_encoder_folder(tmp_path, tiny_bert, renamed):
    encoder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    settings = tiny_config("english", trainer__num_epochs=1)
    indexer = {"type": "shaped_pieces", "model_name": encoder}
    embedder = {"type": "shaped_encoder", "pretrained_file": encoder}
    settings["dataset_reader"]["token_indexers"] = {"encoder": indexer}
    settings["model"] = {
        "type": "entity_tagger",
        "text_field_embedder": {"token_embedders": {"encoder": embedder}},
        "encoder": {"type": "pass_through", "input_dim": 16},
    }
    base = train(settings, tmp_path / "base")
    shutil.rmtree(encoder)
    small = {"preset": "small", "base": base.archive, "epochs": 1}

    tuned = ner_reasoning.fit(renamed, tmp_path / "small", **small).backend.model
    again = ner_reasoning.fit(
        ENGLISH / "test.jsonl", tmp_path / "again", from_model=tmp_path / "small", epochs=1
    )

    before, after = (m.text_field_embedder.state_dict() for m in (base.model, tuned))
    assert 0 < max((after[key] - before[key]).abs().max() for key in before) < 1e-3
    assert again.labels == ["LOC", "ORG", "PER", "a", "b", "c"]
    scored = json.loads((tmp_path / "small" / "scores.json").read_bytes())["dev"]
    assert (scored["folds"], scored["documents"]) == (3, len(read_documents(renamed)))
    with pytest.raises(DataError, match="has no BiLSTM, so it cannot take --names"):
        ner_reasoning.fit(renamed, tmp_path / "x", names=write(tmp_path / "n", "Leeds\n"), **small)
    assert Options.of(renamed, preset="small").base == "base-en"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, "base-en-large"),
        ({"preset": "fast"}, "base-en-fast"),
        ({"unlabelled": "texts"}, "base-en-fast"),
        ({"preset": "fast", "vectors": "v", "encoder": "FacebookAI/roberta-base"}, "base-en-fast"),
        ({"preset": "fast", "vectors": "v"}, None),
        ({"preset": "fast", "encoder": "none"}, None),
        ({"preset": "fast", "encoder": "other"}, None),
        ({"preset": "fast", "language": "zh"}, None),
        ({"unlabelled": "texts", "base": "none"}, None),
        ({"preset": "accurate"}, None),
    ],
)
def test_each_preset_finds_its_own_base(flags, expected):
    options = Options.of("train", **flags)
    base = default_base(options, options.language or "en")
    assert (base and base.name) == expected


def test_fit_says_what_it_started_from_and_scores_every_new_document(
    tmp_path, frozen_fit, tiny_roberta, renamed
):
    ner_reasoning.convert(ENGLISH / "test.jsonl", new := tmp_path / "new.jsonl", labels=RENAMED)
    flags = ("--base", frozen_fit, "--epochs", 2)
    outcome = cli("fit", "--train", renamed, new, *flags, "-o", tmp_path / "run")
    assert "had learned a as PER, b as ORG, c as LOC" in outcome.out
    assert "Half as many documents" in outcome.out and "too few examples to judge c" in outcome.out
    scores = json.loads((tmp_path / "run" / "scores.json").read_text())
    dev, gold = scores["dev"], read_documents(new)  # The base has learned the others.
    assert dev["overall"]["gold"] == sum(len(document.entities) for document in gold)
    assert dev["interval"][0] < dev["overall"]["f1"] < dev["interval"][1]
    assert len(read_documents(tmp_path / "run.private" / "data" / "train.jsonl")) == 30
    coverage = load(tmp_path / "run").backend.tuning.coverage
    assert [row._asdict() for row in coverage] == scores["coverage"]
    assert coverage[0].covered < coverage[-1].covered and coverage[0].hidden < coverage[-1].hidden


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("margin", "lean", "other_f1", "expected", "runs"),
    [
        (0, 0.1, 0.81, 2, 3),
        (0, 0.1, 0.803, 0, 3),
        (0, 0.1, 0.7, 0, 1),
        (0, 0.01, 0.9, 0, 0),
        (2, -0.1, 0.81, 0, 3),
        (2, 0.1, 0.9, 2, 0),
    ],
)
def test_the_other_margin_is_tried_only_if_it_can_win_and_kept_only_for_a_clear_gain(
    monkeypatch, margin, lean, other_f1, expected, runs, workers
):
    trained = []

    def train_folds(choice, folds):
        trained.extend(folds)
        return [other_f1] * len(folds)

    monkeypatch.setattr(trials, "pooled_f1", min)
    monkeypatch.setattr(trials, "pooled_score", lambda _: Score(0.5 + lean, 0.5, 0.5))
    monkeypatch.setattr(trials, "decisive_folds", list)
    fake, first = SimpleNamespace(train_folds=train_folds, workers=workers), Choice(None, margin)
    choice, _ = trials.choose(fake, [0, 1, 2], first, [0.8] * 3, tqdm(disable=True))
    assert (choice.margin, len(trained)) == (expected, workers * math.ceil(runs / workers))


def test_folds_side_by_side_give_the_models_that_one_core_does(tmp_path, monkeypatch, tiny_roberta):
    options = Options.of(ENGLISH / "test.jsonl", encoder=tiny_roberta, epochs=1)
    dataset, found = make_dataset(options), []
    for workers in (1, 2):
        monkeypatch.setattr(Runs, "workers", workers)
        runs = Runs(make_recipe(options, dataset), tmp_path / str(workers), -1)
        runs.encode(dataset, sys.stderr)
        # No passage of these sections is in the cache.
        folds = [replace(f, train=cut_documents(f.train, 30)) for f in make_folds(dataset)[:2]]
        found.append(
            [each.backend.model.decoders.state_dict() for each in runs.train_folds(Choice(), folds)]
        )
    torch.testing.assert_close(*found, atol=2e-3, rtol=0)
    assert all(weights["0.decoders.0.transitions"].any() for weights in found[1])


def test_a_margin_that_wins_its_trial_is_in_the_config(tmp_path, monkeypatch, frozen_fit):
    def margins(models):
        return sum(each.backend.model.decoders[0].decoders[0]._margin for each in models)

    monkeypatch.setattr(trials, "pooled_score", lambda _: Score(0.9, 0.5, 0.6))
    monkeypatch.setattr(trials, "pooled_f1", margins)
    given = {"dev": ENGLISH / "train.jsonl", "base": frozen_fit, "epochs": 1}
    ner_reasoning.fit(ENGLISH / "test.jsonl", tmp_path / "run", **given)
    assert config(tmp_path / "run" / "config.jsonnet")["model"]["decoder"]["decoder"]["margin"] == 2
    assert json.loads((tmp_path / "run" / "scores.json").read_text())["margin"] == 2


def test_what_cannot_be_a_base_is_refused(tmp_path, frozen_fit, first_fit, tiny_bert):
    with pytest.raises(DataError, match="takes a model with a pretrained encoder"):
        ner_reasoning.fit(ENGLISH / "dev.jsonl", tmp_path / "a", base=first_fit / "run")
    with pytest.raises(DataError, match="trained over another encoder"):
        ner_reasoning.fit(ENGLISH / "dev.jsonl", tmp_path / "a", base=frozen_fit, encoder=tiny_bert)


def write_small_archive(run, encoder, target):
    with rewritten(run / "model.tar.gz", target) as (settings, _):
        embedders = settings["model"]["text_field_embedder"]["token_embedders"]
        embedders["encoder"]["pretrained_file"] = encoder
    write_without_encoder(target, target)


@pytest.mark.parametrize("fixture", ["frozen_fit", "fast_fit"])
def test_an_archive_may_fetch_what_it_has_of_an_encoder_by_name(
    request, tmp_path, monkeypatch, tiny_roberta, fixture
):
    run = request.getfixturevalue(fixture)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_roberta, "owner/encoder")
    write_small_archive(run, "owner/encoder", tmp_path / "small.tar.gz")
    assert (tmp_path / "small.tar.gz").stat().st_size < (run / "model.tar.gz").stat().st_size
    texts = demo_texts("english")
    assert_same_entities(list(load("small.tar.gz").pipe(texts)), list(load(run).pipe(texts)))
    write_small_archive(run, str(tiny_roberta), tmp_path / "prying.tar.gz")
    with pytest.raises(Exception, match="must be like owner/name"):
        load("prying.tar.gz")


@pytest.mark.parametrize("name", BASES)
def test_a_shipped_base_is_small_and_holds_no_path(name):
    path = model_path(name)
    if path.is_dir():
        assert sum(file.stat().st_size for file in path.iterdir()) < 30_000_000
    else:
        assert path.stat().st_size < 6_000_000
    with unpacked(name) as folder:
        text = (folder / "config.json").read_text()
    model = json.loads(text)["model"]
    assert '"/' not in text and model["tuning"]["coverage"]
    embedder = model["text_field_embedder"]["token_embedders"]["encoder"]
    assert path.is_dir() or embedder["fetched_from"]
