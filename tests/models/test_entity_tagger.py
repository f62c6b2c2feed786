import random
import shutil
import tarfile

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from ner_reasoning import Document, load, read_documents
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.predictors.predictor import EntityTaggerPredictor
from tests.cue_task import MOSTLY_NOT_NAMES, NAMES, train_on_cues
from tests.helpers import (
    DEMO,
    assert_same_entities,
    demo_texts,
    named,
    tiny_config,
    train,
    write,
    write_jsonl,
)

LANGUAGES = ["english", "chinese"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_document_is_tagged_alike_alone_and_in_any_batch(request, language):
    tagger, texts = request.getfixturevalue(f"{language}_tagger"), ["", *demo_texts(language)]
    alone = [tagger(text) for text in texts]
    assert_same_entities(alone, list(tagger.pipe(texts)))
    assert_same_entities(alone, list(tagger.pipe(texts[::-1] * 30))[: -len(texts) - 1 : -1])


@pytest.mark.parametrize("language", LANGUAGES)
def test_archiving_changes_no_prediction(request, language):
    run, texts = request.getfixturevalue(f"{language}_run"), demo_texts(language)
    before = EntityTaggerPredictor(run.model, load_archive(run.archive).dataset_reader).tagger
    assert_same_entities(list(before.pipe(texts)), list(load(run.archive).pipe(texts)))


def test_a_model_that_pools_over_its_batch_is_evaluated_as_on_one_document(cue_run, tmp_path):
    def evaluate(documents, tag, pool):
        rows = [{"sentences": own, "tags": [["O", tag]] * len(own)} for own in documents]
        path = str(write_jsonl(tmp_path / "gold.jsonl", rows))
        return evaluate_from_archive(cue_run.archive, path, cmd_overrides={"model.pool": pool})

    recalls_apart = []
    for cue, tag in NAMES:
        told, doubtful = [cue, "Ax"], ["see", "Ax"]
        pooled = evaluate([[told], [doubtful]], tag, "batch")
        assert pooled == pytest.approx(evaluate([[told, doubtful]], tag, "document"), abs=1e-5)
        assert pooled["recall-overall"] == 1
        recalls_apart.append(evaluate([[told], [doubtful]], tag, "document")["recall-overall"])
    # Alone, "see Ax" has one reading, which cannot be right for both cues.
    assert min(recalls_apart) < 1


def test_a_model_that_pools_over_its_batch_predicts_by_document(cue_run):
    archive = load_archive(cue_run.archive, overrides={"model.pool": "batch"})
    tagger = EntityTaggerPredictor(archive.model, archive.dataset_reader).tagger
    by_document = load(cue_run.archive)
    for cue, _ in NAMES:
        texts = [f"{cue} Ax", "see Ax"]
        assert_same_entities(tagger.pipe(texts), map(by_document, texts))


def test_metrics_score_the_predictions_against_the_whole_gold(
    english_run, english_tagger, tmp_path
):
    rows = [document.to_json() for document in read_documents(DEMO / "english" / "dev.jsonl")]
    rows.append({"text": "Taos left today.", "entities": [[0, 3, "PER"], [10, 15, "DATE"]]})
    path, counts = write_jsonl(tmp_path / "gold.jsonl", rows), SpanCounts()
    for gold in read_documents(path):
        counts.add(*([e.span for e in d.entities] for d in (gold, english_tagger(gold.text))))

    metrics = evaluate_from_archive(
        english_run.archive, str(path), predictions_output_file=str(tmp_path / "out")
    )

    assert metrics["recall-overall"] == counts.right.total() / 66 > 0.3
    assert metrics["f1-measure-overall"] == metrics["f1-measure-pass2"] == counts.score().f1
    assert metrics["precision-PER"] == counts.score(["PER"]).precision
    assert metrics["recall-DATE"] == 0 < metrics["f1-measure-pass1"]


@pytest.mark.parametrize("has_vectors", [True, False])
def test_the_archive_needs_neither_its_lexicon_nor_its_place(tmp_path, has_vectors):
    words = (DEMO / "chinese" / "lexicon.txt").read_text(encoding="utf-8").split()
    rng = random.Random(0)
    rows = [" ".join([word, *(f"{rng.gauss(0, 1):.2f}" for _ in range(4))]) for word in words]
    lexicon = write(tmp_path / "files" / "words.txt", "\n".join(rows if has_vectors else words))
    settings = tiny_config("chinese", dataset_reader__token_indexers__tokens__lexicon_file=lexicon)
    if has_vectors:
        settings["model"]["text_field_embedder"]["token_embedders"]["tokens"]["pretrained_file"] = (
            lexicon
        )
    run, texts = train(settings, tmp_path / "files" / "run"), demo_texts("chinese")
    reader = load_archive(run.archive).dataset_reader
    before = list(EntityTaggerPredictor(run.model, reader).tagger.pipe(texts))

    moved = shutil.move(run.archive, tmp_path / "moved.tar.gz")
    shutil.rmtree(tmp_path / "files")

    assert_same_entities(before, list(load(moved).pipe(texts)))
    with tarfile.open(moved) as archive:
        assert set(words) <= set(
            archive.extractfile("vocabulary/lexicon.txt").read().decode().split()
        )


@pytest.mark.parametrize("inner", ["lstm", "crf", "hierarchical_crf"])
def test_two_passes_learn_what_only_another_sentence_tells(tmp_path, inner):
    reasoning = {"type": "reasoning", "decoder": inner}
    one = train_on_cues(tmp_path / "one", MOSTLY_NOT_NAMES, inner, epochs=8)
    two = train_on_cues(tmp_path / "two", MOSTLY_NOT_NAMES, reasoning, epochs=25)
    # One pass can only guess at half of the mentions.
    assert 0.5 < one.metrics["best_validation_f1-measure-overall"] < 0.8
    assert two.metrics["best_validation_f1-measure-overall"] > 0.98


def test_the_typed_reasoner_also_mends_a_wrong_label(cue_run):
    assert cue_run.metrics["best_validation_f1-measure-pass1"] < 0.8
    assert cue_run.metrics["best_validation_f1-measure-overall"] == 1


def test_a_reasoner_with_only_single_sentences_warns(tmp_path, english_run):
    corpus = write(tmp_path / "a.txt", "Li B-PER\nwon O\n\nTao B-PER\n")
    settings = tiny_config("english", train_data_path=corpus, trainer__num_epochs=2)
    assert train(settings, tmp_path / "run").log.count("no context to use") == 1
    assert "no context to use" not in english_run.log


def nested_run(tmp_path, **overrides):
    row = {"text": "He robbed Li 's shop", "entities": [[10, 20, "PLACE"], [10, 12, "VICTIM"]]}
    path = write_jsonl(tmp_path / "a.jsonl", [row] * 4)
    settings = tiny_config("english", train_data_path=path, validation_data_path=path)
    settings["model"].update(decoder="crf", **overrides)
    settings["trainer"]["num_epochs"] = 20
    return train(settings, tmp_path / "run")


def test_label_groups_learn_nested_entities(tmp_path):
    run = nested_run(tmp_path, label_groups=[["PLACE"], ["VICTIM"]])
    found = load(run.archive)(Document("He robbed Li 's shop"))
    assert named(found) == [("Li", "VICTIM"), ("Li 's shop", "PLACE")]


def test_within_a_group_the_longest_is_learned_and_the_loss_reported(tmp_path):
    run = nested_run(tmp_path, score_groups={"both": ["PLACE", "VICTIM"]})
    assert run.metrics["validation_recall-PLACE"] == 1
    assert run.metrics["validation_recall-both"] == run.metrics["validation_recall-overall"] == 0.5
    assert run.metrics["training_lost-to-overlap-VICTIM"] == 4
    assert "{'VICTIM': 4}" in run.log


def test_label_groups_must_name_every_label(tmp_path):
    with pytest.raises(ConfigurationError, match="must name each of"):
        nested_run(tmp_path, label_groups=[["PLACE"]])


def test_an_archive_of_a_later_format_is_refused(english_run, tmp_path):
    weights = {**english_run.model.state_dict(), "format_version": torch.tensor(99)}
    torch.save(weights, tmp_path / "weights.th")
    with pytest.raises(ConfigurationError, match="format version 99"):
        load_archive(english_run.archive, weights_file=tmp_path / "weights.th")
