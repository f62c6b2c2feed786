"""Each paper and recommended config, at its own sizes, on a stand-in for NER_DATA."""

import json
import random
from functools import cache
from pathlib import Path

import _jsonnet
import pytest
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common import Params

from ner_reasoning import load, read_documents
from ner_reasoning.corpus.writing import column_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.text.splitting import Splitter
from tests.helpers import DEMO, MAX_PIECES, ROOT, config, demo_texts, train

CONFIGS = sorted(
    str(path.relative_to(ROOT))
    for folder in ("papers", "recommended")
    for path in (ROOT / "training_config" / folder).glob("*.jsonnet")
)
MEMORY = "model.text_field_embedder.token_embedders.tokens"
CORPUS = ("_data_path", "trainer.num_epochs", "trainer.callbacks")
WEIBO = ("dataset_reader.position_digits", "model.score_groups")
# These differ from a config that is trained below, in all of the named settings and in no other.
VARIANTS = {
    "ammnht_msra": ("ammnht_weibo", *CORPUS, *WEIBO, "optimizer.lr", "learning_rate_scheduler"),
    "ammnht_resume": ("ammnht_weibo", *CORPUS, *WEIBO),
    "bilstm_crf_ammn_weibo": ("ammnht_weibo", "model.decoder"),
    "bilstm_ht_weibo": ("bilstm_crf_weibo", "model.decoder"),
    "ne_reasoner_conll2003_one_pass": ("ne_reasoner_conll2003", "model.decoder"),
    **{
        f"ammnht_weibo_passes_{count}": ("ammnht_weibo_passes_2", f"{MEMORY}.passes")
        for count in (1, 3, 4, 5)
    },
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)

    def lines(language, **options):
        documents = read_documents(DEMO / language / "dev.jsonl", **options)[:3]
        return list(column_lines(list(map(Splitter(), documents)), "IOB2"))

    weibo = lines("chinese", labels={"PER": "PER.NAM", "ORG": "ORG.NOM"})
    corpora = {
        "conll2003": lines("english"),
        "weibo": [line.replace("\t", "0\t") for line in weibo if "DOCSTART" not in line],
        "msra": lines("chinese"),
        "peoples_daily": lines("chinese"),
        "resume": lines("chinese"),
        "ontonotes4": lines("chinese", labels={"PER": "PERSON", "LOC": "GPE", "ORG": "DATE"}),
    }
    for name, content in corpora.items():
        for split in ("train", "dev", "test"):
            write_file(folder / name / f"{split}.txt.gz", content)
    vectors = {
        "glove.6B.50d": (50, demo_texts("english")[0].lower().split()),
        "glove_and_spacy.350d": (350, demo_texts("english")[0].lower().split()),
        "zh_chars.100d": (100, demo_texts("chinese")[0]),
        "zh_words.50d": (
            50,
            (DEMO / "chinese" / "lexicon.txt").read_text(encoding="utf-8").split(),
        ),
    }
    for name, (dim, words) in vectors.items():
        rows = (f"{w} {' '.join(f'{rng.random():.2f}' for _ in range(dim))}\n" for w in words)
        write_file(folder / "vectors" / f"{name}.txt.gz", rows)
    return folder


def on_tiny_bert(path, tiny_bert, data):
    arguments = {"model_name": json.dumps(str(tiny_bert)), "dim": "16"}
    variables = {"NER_DATA": str(data)}
    text = _jsonnet.evaluate_file(str(ROOT / path), tla_codes=arguments, ext_vars=variables)
    return json.loads(text.replace('"max_length": 512', f'"max_length": {MAX_PIECES}'))


@cache
def flat_settings(name):
    path = ROOT / "training_config" / "papers" / f"{name}.jsonnet"
    text = _jsonnet.evaluate_file(str(path), ext_vars={"NER_DATA": "data"})
    return Params(json.loads(text)).as_flat_dict()


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_changes_only_what_it_is_named_for(name):
    base, *expected = VARIANTS[name]
    ours, theirs = flat_settings(name), flat_settings(base)
    changed = [key for key in {*ours, *theirs} if ours.get(key) != theirs.get(key)]
    assert [key for key in changed if not any(part in key for part in expected)] == []
    assert [part for part in expected if not any(part in key for key in changed)] == []
    if "passes" in name:
        assert name.endswith(f"_{ours[f'{MEMORY}.passes']}")


@pytest.mark.parametrize("path", [path for path in CONFIGS if Path(path).stem not in VARIANTS])
def test_a_config_learns_and_its_archive_is_the_same_model(
    tmp_path, monkeypatch, data, tiny_bert, path
):
    monkeypatch.setenv("NER_DATA", str(data))
    settings = on_tiny_bert(path, tiny_bert, data) if "transformer" in path else config(path)
    settings["trainer"]["num_epochs"] = 2
    settings["trainer"].pop("learning_rate_scheduler", None)
    for callback in settings["trainer"].get("callbacks", []):
        callback["pretraining_epochs"] = 1

    run = train(settings, tmp_path)

    first = run.folder / "metrics_epoch_0.json"
    assert run.metrics["training_loss"] < json.loads(first.read_text())["training_loss"]
    # DistributedDataParallel fails on a parameter that gets no gradient.
    assert all(p.grad is not None for p in run.model.parameters() if p.requires_grad)
    again = evaluate_from_archive(run.archive, settings["test_data_path"])
    assert again["loss"] == pytest.approx(run.metrics["test_loss"], rel=1e-4)
    is_chinese = settings["dataset_reader"]["language"] == "zh"
    assert load(run.archive)("北京" if is_chinese else "Li won").tokens() == [
        ["北", "京"] if is_chinese else ["Li", "won"]
    ]
    if "weibo.jsonnet" in path:
        assert {"test_f1-measure-NE", "test_f1-measure-NM"} <= set(run.metrics)
    if "ontonotes4" in path:
        assert set(run.model.vocab.get_token_to_index_vocabulary("entity_labels")) == {"PER", "GPE"}
