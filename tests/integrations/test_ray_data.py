"""On a real local Ray cluster. It takes long to start, so the first command's serves every test."""

import json
import os
import signal
from contextlib import closing

import pytest

from ner_reasoning import load
from ner_reasoning.inference.decoding import budget
from ner_reasoning.inference.tagging.streaming import read_input
from ner_reasoning.integrations.ray_data import RayTagger, predict_on_ray
from ner_reasoning.loading import model_bytes
from tests.helpers import (
    ARCHIVE,
    EXPORT,
    cli,
    demo_texts,
    named,
    read_jsonl,
    spans_in,
    write,
    write_jsonl,
)

os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Ray then stays on loopback.
ray = pytest.importorskip("ray")
TEXTS = demo_texts("chinese")


def corpus(path, copies):
    return write_jsonl(path, [{"id": n, "text": text} for n, text in enumerate(TEXTS * copies)])


def assert_complete(rows, copies):
    expected = [document.spans() for document in load(EXPORT).pipe(TEXTS)]
    assert [row["id"] for row in rows] == list(range(copies * len(TEXTS)))
    assert any(expected) and spans_in(rows) == expected * copies


def found_in(cell):
    return [(entity["text"], entity["label"]) for entity in json.loads(cell)]


@pytest.fixture(scope="module")
def first_command(tmp_path_factory):
    """Gives the outcome and the rows of `tag --ray`, and keeps the cluster that it started."""
    folder = tmp_path_factory.mktemp("ray")
    source = write(folder / "in.jsonl", corpus(folder / "good", 6).read_bytes() + b"\xff\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "_BATCH_BYTES", 4000)
        patch.setenv("RAY_worker_niceness", "0")  # Or a busy machine starves the workers.
        patch.setattr(ray, "shutdown", lambda: None)
        outcome = cli("tag", EXPORT, source, "-o", folder / "out", "--ray", "--workers", 2)
        patch.setattr(ray, "init", lambda *arguments, **keywords: None)
        yield outcome, read_jsonl(folder / "out")
    ray.shutdown()


def test_tag_on_ray_equals_one_process_and_stays_on_loopback(first_command):
    outcome, (*rows, error) = first_command
    assert_complete(rows, 6)
    assert outcome.status == 1 and "line 91: these bytes" in error["error"]
    assert ray.nodes()[0]["NodeManagerAddress"] == "127.0.0.1"


def test_only_the_workers_load_the_model_and_they_get_its_files(
    tmp_path, monkeypatch, first_command
):
    monkeypatch.chdir(tmp_path)  # The workers stay in the folder where the cluster was started.
    monkeypatch.setattr("ner_reasoning.inference.runtime.export_backend.ExportBackend", None)
    write(tmp_path / "rules.tsv", "always\tTEA\t龙井")
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "龙井"}])
    outcome = cli(
        "tag", EXPORT, source, "--ray", "--predictor-args", '{"corrections": "rules.tsv"}'
    )
    assert spans_in([json.loads(outcome.out)]) == [[(0, 2, "TEA")]]


@pytest.mark.parametrize("form", ["jsonl", "entities"])
def test_rays_notices_stay_out_of_the_printed_rows(tmp_path, monkeypatch, first_command, form):
    notice = "(raylet) A worker died"
    monkeypatch.setattr(ray, "init", lambda *arguments, **keywords: print(notice))
    arguments = ["tag", EXPORT, corpus(tmp_path / "in.jsonl", 1), "--to", form, "--workers", 1]
    outcome = cli(*arguments, "--ray")
    assert notice in outcome.err and notice not in outcome.out
    assert len(outcome.out.splitlines()) == len(cli(*arguments).out.splitlines())


def test_a_worker_killed_midway_loses_nothing(tmp_path, first_command):
    earlier, lines = set(ray._private.state.actors()), read_input(corpus(tmp_path / "in.jsonl", 50))
    with closing(predict_on_ray(lines, EXPORT, "local", 1, "cpu", {})) as stream:
        results = [next(stream)]
        actors = (a for key, a in ray._private.state.actors().items() if key not in earlier)
        (actor,) = (a for a in actors if "Tagger" in a["ActorClassName"])
        os.kill(actor["Pid"], signal.SIGKILL)
        results += [next(stream) for _ in range(50 * len(TEXTS) - 1)]
        assert ray._private.state.actors(actor["ActorID"])["Pid"] != actor["Pid"]
    assert_complete([json.loads(result.output) for result in results], 50)


def test_the_callable_in_a_users_own_map_batches(first_command):
    texts, tagger = [*TEXTS, "", "x" * 1001], load(EXPORT)
    tagged = ray.data.from_items([{"body": text} for text in texts]).map_batches(
        RayTagger,
        fn_constructor_args=[EXPORT],
        fn_constructor_kwargs={"column": "body", "max_characters": 1000},
        compute=ray.data.ActorPoolStrategy(size=1),
    )
    rows = {row["body"]: row for row in tagged.take_all()}
    for text in texts[:-1]:
        assert (found_in(rows[text]["entities"]), rows[text]["error"]) == (named(tagger(text)), "")
    assert "over 1,000 characters" in rows[texts[-1]]["error"]


def test_an_archive_travels_to_a_worker_as_bytes(monkeypatch):
    monkeypatch.setattr("ner_reasoning.integrations.ray_data.tune_process", lambda: None)
    cells = RayTagger(model_bytes(ARCHIVE))({"text": TEXTS})["entities"]
    expected = list(map(named, load(ARCHIVE).pipe(TEXTS)))
    assert any(expected) and list(map(found_in, cells)) == expected
