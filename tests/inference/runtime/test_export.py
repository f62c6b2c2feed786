"""An export gives its archive's rows."""

import getpass
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy

import ner_reasoning
from ner_reasoning import DataError, export, load
from ner_reasoning.inference.decoding import budget
from ner_reasoning.inference.runtime.folder import FORMAT_VERSION
from tests.helpers import (
    ARCHIVE,
    DEMO,
    MAX_PIECES,
    ROOT,
    assert_same_entities,
    assert_same_rows,
    cli,
    demo_texts,
    named,
    read_jsonl,
    tiny_config,
    train,
    write,
    write_jsonl,
)

ODD = ["", " ", "周", "2019年，臺灣的周海濤在北京。Mira Voskell 😀", "上海 " * 300, "x" * 200]


def assert_same(archive, folder, texts, **arguments):
    rows = [
        [document.to_json() for document in load(model, **arguments).pipe(texts)]
        for model in (archive, folder)
    ]
    assert any(row["entities"] for row in rows[0])
    assert_same_rows(*rows)
    return rows[0]


def test_entities_confidences_and_explanations(exportable_run, exported):
    texts = demo_texts("chinese") + ODD
    rows = assert_same(exportable_run.archive, exported, texts, explain=True)
    entities = [entity for row in rows for entity in row["entities"]]
    assert any(e["evidence"] for e in entities) and any(e.get("correction") for e in entities)
    assert any(row.get("names") for row in rows) and any(row["withdrawn"] for row in rows)


@pytest.mark.parametrize("key", ["known_names", "names", "extra_names", "extra_lexicon"])
def test_additions_with_no_training(tmp_path, exportable_run, exported, key):
    texts = demo_texts("chinese")
    word = texts[0][:2]
    value = {"known_names": {word: "PER"}, "extra_lexicon": write(tmp_path / "w", texts[0][:3])}
    arguments = {key: value.get(key, {word: "CITY"}), "explain": True}
    rows = assert_same(exportable_run.archive, exported, texts, **arguments)
    assert rows[0] != load(exported, explain=True)(texts[0]).to_json()


def test_word_vectors_and_a_decoder_for_each_pass(tmp_path):
    typed = {"type": "typed", "cosines": False}
    decoder = {"type": "reasoning", "decoder": "crf", "reasoner": typed, "share_weights": False}
    settings = tiny_config("groups", model__decoder={**decoder, "passes": 3}, trainer__callbacks=[])
    memory = settings["model"]["text_field_embedder"]["token_embedders"]["tokens"]
    del memory["policy"], memory["by_place"]
    settings["model"]["encoder"]["input_size"] = 12
    run, texts = train(settings, tmp_path / "run"), demo_texts("chinese")
    export(run.archive, tmp_path / "out")
    words = write(tmp_path / "more.txt", f"{texts[0][:2]} 1 2 3 4\n")
    assert_same(run.archive, tmp_path / "out", texts, explain=True, extra_lexicon=words)


def test_a_result_does_not_depend_on_its_batch(exported):
    tagger, texts = load(exported), demo_texts("chinese") + ODD
    assert_same_entities(tagger.pipe(texts), map(tagger, texts))


@pytest.mark.parametrize("fixture", ["fast_fit", "frozen_fit", "tuned_fit"])
def test_each_preset(request, tmp_path, fixture):
    run, texts = request.getfixturevalue(fixture), demo_texts("english") + ODD
    assert cli("export", run, "-o", tmp_path / "out").status == 0
    assert_same(run, tmp_path / "out", texts, explain=True)
    if fixture == "fast_fit":
        assert "has none" in cli("export", run, "-o", tmp_path / "int8", "--int8").err
    if fixture == "frozen_fit":
        agreement = export(run, tmp_path / "out", int8=True, force=True)
        assert agreement.same_tags > 0.9 and agreement.greatest_difference > 1e-4
        tagger = load(tmp_path / "out")
        assert_same_entities(tagger.pipe(texts), map(tagger, texts))
    content = b"".join(file.read_bytes() for file in (tmp_path / "out").iterdir())
    for private in (run.parents[1], DEMO.parents[1], sys.prefix, f"-of-{getpass.getuser()}"):
        assert str(private).encode() not in content


@pytest.mark.parametrize("preset", ["fast", "balanced"])
def test_a_model_that_went_finer_remembers_it(tmp_path, tiny_roberta, preset):
    names = ["Anna", "Leeds", "Marlow", "Tao"]
    rows = [
        {"text": f"Wir sahen {name}{ending} Haus", "entities": [[10, 10 + len(name), "PER"]]}
        for name in names
        for ending in ("s", "ens", "lein")
    ]
    corpus, run = write_jsonl(tmp_path / "train.jsonl", rows), tmp_path / "run"
    settings = {"encoder": tiny_roberta, "preset": preset, "language": "de", "epochs": 8}
    ner_reasoning.fit(corpus, run, dev=corpus, **settings)
    export(run, tmp_path / "out")
    found = assert_same(run, tmp_path / "out", ["Wir sahen Marlows Haus", *ODD])
    assert [entity["text"] for entity in found[0]["entities"]] == ["Marlow"]


def test_allennlps_own_transformer(tmp_path, tiny_bert):
    bert = {
        "type": "pretrained_transformer_mismatched",
        "model_name": str(tiny_bert),
        "max_length": MAX_PIECES,
    }
    settings = tiny_config("english", model__decoder="crf", trainer__num_epochs=6)
    settings["dataset_reader"]["token_indexers"]["bert"] = bert
    settings["model"]["text_field_embedder"]["token_embedders"]["bert"] = bert
    settings["model"]["encoder"]["input_size"] += 16
    run = train(settings, tmp_path / "run")
    export(run.archive, tmp_path / "out")
    assert_same(run.archive, tmp_path / "out", [*demo_texts("english"), "\ufffd"])


def test_what_cannot_be_exported_is_refused_by_name(tmp_path, english_run, chinese_run, cue_run):
    causes = [(english_run, "`lstm`"), (chinese_run, "`hierarchical_crf`"), (cue_run, "`cosines`")]
    for run, cause in causes:
        with pytest.raises(DataError, match=f"{cause} cannot be exported"):
            export(run.archive, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_an_export_that_would_differ_is_not_written(tmp_path, monkeypatch, exportable_run):
    monkeypatch.setattr("ner_reasoning.exporter.graphs._ONNX_GATES", [0, 1, 2, 3])
    with pytest.raises(DataError, match="no export is written"):
        export(exportable_run.archive, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_only_an_earlier_export_is_replaced(tmp_path, exportable_run, exported):
    folder = shutil.copytree(exported, tmp_path / "out")
    write(folder / "graph7.onnx", "stale")
    write(folder / "notes.txt", "mine")
    with pytest.raises(DataError, match="--force"):
        export(exportable_run.archive, folder)
    outcome = cli("export", exportable_run.archive, "-o", folder, "--force")
    assert "can read: names of the name list (4); corrections (1); words of the" in outcome.out
    names = {file.name for file in folder.iterdir()}
    assert names == {"arrays.npz", "export.json", "graph0.onnx", "notes.txt"}
    assert (
        "also an input"
        in cli("tag", folder, folder / "notes.txt", "-o", folder / "export.json").err
    )


@pytest.mark.parametrize("name", ["arrays.npz", "export.json", "graph0.onnx"])
def test_a_damaged_export_says_so(tmp_path, exported, name):
    folder = shutil.copytree(exported, tmp_path / "out")
    write(folder / name, (folder / name).read_bytes()[:300])
    with pytest.raises(DataError, match="damaged or incomplete"):
        load(folder)


def test_a_pickle_or_a_later_format_is_refused(tmp_path, exported):
    folder = shutil.copytree(exported, tmp_path / "out")
    np.savez(folder / "arrays.npz", array0=np.array([{}], dtype=object))
    with pytest.raises(DataError, match="allow_pickle"):
        load(folder)
    write(folder / "export.json", json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(DataError, match="upgrade ner-reasoning"):
        load(folder)


@pytest.mark.parametrize(
    "name", ["format1_encoder", *(f"format{n + 1}" for n in range(FORMAT_VERSION))]
)
def test_an_export_of_each_format_predicts_as_it_did(name):
    rows = read_jsonl(ROOT / "fixtures" / "exports" / f"{name}.jsonl")
    tagger = load(ROOT / "fixtures" / "exports" / name)
    assert any(row["entities"] for row in rows)
    assert_same_rows(
        [tagger(row["text"]).to_json()["entities"] for row in rows], [r["entities"] for r in rows]
    )


def test_tag_with_workers_and_spacy(tmp_path, monkeypatch, exported):
    monkeypatch.setattr(budget, "_BATCH_BYTES", 1000)
    texts = demo_texts("chinese")
    expected = list(load(exported).pipe(texts))
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    assert cli("tag", exported, source, "-o", tmp_path / "out", "--workers", 2).status == 0
    assert_same_rows(read_jsonl(tmp_path / "out"), [document.to_json() for document in expected])

    nlp = spacy.blank("zh")
    nlp.add_pipe(
        "ner_reasoning", config={"archive": str(shutil.copytree(exported, tmp_path / "e"))}
    )
    nlp.to_disk(tmp_path / "pipeline")
    content = nlp.to_bytes()
    shutil.rmtree(tmp_path / "e")
    for restored in (spacy.load(tmp_path / "pipeline"), nlp.from_bytes(content)):
        groups = (doc.spans["ner_reasoning"] for doc in restored.pipe(texts))
        assert [[(s.text, s.label_) for s in own] for own in groups] == list(map(named, expected))


def test_an_export_runs_with_no_torch_and_no_spacy(exported):
    program = (
        "import sys, ner_reasoning; ner_reasoning.load(sys.argv[1])('北京');"
        "print({'torch', 'allennlp', 'transformers', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, exported]).strip() == b"set()"


def test_export_scores_both_models_on_the_users_documents(tmp_path):
    dev = DEMO / "chinese" / "test.jsonl"
    gold = ner_reasoning.read_documents(dev)
    right = {(n, span) for n, d in enumerate(gold) for span in d.spans()}
    tagged = load(ARCHIVE).pipe(d.text for d in gold)
    found = {(n, span) for n, d in enumerate(tagged) for span in d.spans()}
    f1 = 200 * len(right & found) / (len(right) + len(found))
    printed = cli("export", ARCHIVE, "-o", tmp_path / "out", "--dev", dev).out
    assert f1 > 40 and f"{f1:.1f} with the archive, {f1:.1f} with the export" in printed


def test_a_transformer_past_onnxs_limit_is_refused_before_it_is_traced():
    import torch

    from ner_reasoning.exporter.graphs import transformer_graph

    huge = torch.nn.Embedding(560_000, 1000, device="meta")
    with pytest.raises(DataError, match=r"has 2\.2 GB of weights"):
        transformer_graph(huge, lambda module, ids: module(ids))
