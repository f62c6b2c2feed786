import asyncio
import json
from types import SimpleNamespace

from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.web.serving import guards
from ner_reasoning.web.serving.label_studio import Project, check_config

CONFIG = """<View>
  <Labels name="people" toName="body"><Label value="PER"/></Labels>
  <Labels name="places" toName="body"><Label value="LOC"/></Labels>
  <Labels name="head" toName="title"><Label value="LOC"/></Labels>
  <Text name="body" value="$doc.body"/><Text name="title" value="$titles[0]"/>
</View>"""


def entity(label, confidence):
    return {"start": 0, "end": 1, "text": "a", "label": label, "confidence": confidence}


def test_every_control_gets_the_entities_of_its_own_text():
    project = Project(CONFIG, ["LOC", "PER"])
    task = project.read({"data": {"doc": {"body": "Mara"}, "titles": [1984]}}, Settings())
    assert [document.text for document in task] == ["Mara", "1984"]
    rows = [[entity("LOC", 0.9), entity("PER", 0.8)], [entity("PER", 0.1), entity("LOC", 0.7)]]
    prediction = project.prediction(task, ({"entities": row} for row in rows), "v")
    assert [(r["id"], r["from_name"], r["to_name"], r["score"]) for r in prediction["result"]] == [
        ("e0", "people", "body", 0.8),
        ("e1", "places", "body", 0.9),
        ("e2", "head", "title", 0.7),
    ]
    assert prediction["score"] == 0.7


def test_a_task_with_no_text_is_logged_and_takes_no_row(caplog):
    project = Project(CONFIG, ["PER"])
    task = project.read({"id": 7, "data": {"doc": {}}}, Settings())
    assert project.prediction(task, iter([]), "v") == {
        "error": "it has no 'doc.body' in its `data`"
    }
    assert "task 7 gets no prediction" in caplog.text


def test_a_project_with_no_labels_yet_can_be_connected():
    assert check_config("<View></View>", ["PER"]) is None


def test_a_slow_answer_is_preceded_by_spaces_until_it_is_ready(monkeypatch):
    monkeypatch.setattr(guards, "KEEP_ALIVE_SECONDS", 0.001)

    async def chunks():
        work, received = asyncio.Future(), []
        response = await guards.kept_alive(SimpleNamespace(receive=asyncio.Event().wait), work)
        async for chunk in response.body_iterator:
            received.append(chunk)
            if len(received) == 3:
                work.set_result('{"results": []}')
        return received

    received = asyncio.run(chunks())
    assert received[:3] == [" "] * 3 and json.loads("".join(received)) == {"results": []}
