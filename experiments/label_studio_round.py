"""One round of docs/loop.md in a running Label Studio, through its API.

    python -m experiments.label_studio_round URL TASKS GOLD EXPORT

The tasks go into a new project, and each gets the entities that GOLD has for its text, as if a
person had corrected it. The API's legacy token is read from LABEL_STUDIO_USER_TOKEN.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import requests

from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.formats.label_studio_tasks import label_studio_region, labelling_config_of


def gold_regions(task: dict[str, Any], gold: list[Document]) -> list[dict[str, Any]]:
    """The gold entities of a task's text, which may be an excerpt of a document."""
    text, before = task["text"], task.get("context_before", "")
    whole = next(document for document in gold if before + text in document.text)
    start = whole.text.index(before + text) + len(before)
    inside = [
        {**entity.to_json(), "start": entity.start - start, "end": entity.end - start}
        for entity in whole.entities
        if start <= entity.start and entity.end <= start + len(text)
    ]
    return [label_studio_region(number, entity) for number, entity in enumerate(inside)]


def main(url: str, tasks: str, gold: str, export: str) -> None:
    headers = {"Authorization": f"Token {os.environ['LABEL_STUDIO_USER_TOKEN']}"}

    def call(method: str, path: str, body: Any = None) -> Any:
        response = requests.request(method, f"{url}/api/{path}", json=body, headers=headers)
        response.raise_for_status()
        return response.json()

    config = labelling_config_of(Path(tasks)).read_text(encoding="utf-8")
    project = call("POST", "projects", {"title": Path(tasks).name, "label_config": config})["id"]
    call("POST", f"projects/{project}/import", json.loads(Path(tasks).read_bytes()))

    documents = read_documents(gold)
    imported = call("GET", f"tasks?project={project}&fields=all&page_size=1000")["tasks"]
    for task in imported:
        result = gold_regions(task["data"], documents)
        call("POST", f"tasks/{task['id']}/annotations", {"result": result, "lead_time": 1})

    exported = call("GET", f"projects/{project}/export?exportType=JSON")
    Path(export).write_text(json.dumps(exported), encoding="utf-8")
    to_do = sum(bool(task["predictions"]) and not task["annotations"] for task in imported)
    print(f"{len(imported)} tasks, of which {to_do} came with a prediction and no annotation")


if __name__ == "__main__":
    main(*sys.argv[1:])
