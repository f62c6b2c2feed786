"""On a real local Ray cluster."""

import json
import os
import signal
from contextlib import closing

import pytest

from ner_reasoning import load
from ner_reasoning.decoding import budget
from ner_reasoning.integrations.ray_data import RayTagger, predict_on_ray
from ner_reasoning.tagging.streaming import read_input
from tests.commands.test_tag import assert_complete, corpus
from tests.helpers import DEMO, cli, demo_texts, named, read_jsonl, spans_in, write

os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # loopback only; read at import
ray = pytest.importorskip("ray")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(budget, "_BATCH_BYTES", 4000)
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves the workers
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")


def test_tag_on_ray_equals_one_process(tmp_path, english_run, english_tagger):
    source = write(tmp_path / "in.jsonl", corpus(tmp_path / "a", 100).read_bytes() + b"\xff\n")
    outcome = cli(
        "tag", english_run.archive, source, "-o", tmp_path / "out", "--ray", "--workers", 2
    )
    *rows, error = read_jsonl(tmp_path / "out")
    assert_complete(rows, 100, english_tagger)
    assert outcome.status == 1 and "line 101: these bytes" in error["error"]


def test_an_export_on_ray(tmp_path, exported):
    source = DEMO / "chinese" / "test.jsonl"
    assert cli("tag", exported, source, "-o", tmp_path / "out", "--ray", "--workers", 1).status == 0
    expected = [document.spans() for document in load(exported).pipe(demo_texts("chinese"))]
    assert any(expected) and spans_in(read_jsonl(tmp_path / "out")) == expected


def test_a_worker_killed_midway_loses_nothing(tmp_path, english_run, english_tagger):
    lines = read_input(corpus(tmp_path / "in.jsonl", 1500))
    with closing(predict_on_ray(english_run.archive, lines, "local", 1, -1)) as stream:
        results = [next(stream)]
        (actor,) = (
            a for a in ray._private.state.actors().values() if "Tagger" in a["ActorClassName"]
        )
        os.kill(actor["Pid"], signal.SIGKILL)
        results += [next(stream) for _ in range(1499)]
        assert ray._private.state.actors(actor["ActorID"])["Pid"] != actor["Pid"]
    assert_complete([json.loads(result.output) for result in results], 1500, english_tagger)


def test_the_callable_in_a_users_own_map_batches(english_run, english_tagger):
    texts = [*demo_texts("english"), "", "x" * 1001]
    ray.init("local", include_dashboard=False)
    try:
        assert ray.nodes()[0]["NodeManagerAddress"] == "127.0.0.1"
        tagged = ray.data.from_items([{"body": text} for text in texts]).map_batches(
            RayTagger,
            fn_constructor_args=[english_run.archive],
            fn_constructor_kwargs={"column": "body", "max_characters": 1000},
            compute=ray.data.ActorPoolStrategy(size=1),
        )
        rows = {row["body"]: row for row in tagged.take_all()}
    finally:
        ray.shutdown()
    for text in texts[:-1]:
        found = [(entity["text"], entity["label"]) for entity in json.loads(rows[text]["entities"])]
        assert (found, rows[text]["error"]) == (named(english_tagger(text)), "")
    assert "over 1,000 characters" in rows[texts[-1]]["error"]
