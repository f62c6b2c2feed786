"""Reads Label Studio's tasks, and writes its predictions. Its offsets count code points."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Union
from xml.etree import ElementTree

from ner_reasoning.corpus.formats.label_studio_tasks import label_studio_region
from ner_reasoning.corpus.formats.records import Record, value_at
from ner_reasoning.inference.tagging.rows import read_record
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

logger = logging.getLogger(__name__)

# A task has a document for each of the project's texts, or else the reason why it has none.
Task = Union[list[Document], str]


class Control(NamedTuple):
    """Describes a Labels tag that has some of the model's labels."""

    name: str
    target: str  # This is the name of the Text tag that it labels.
    key: str  # It is that of that text, in a task's data.
    labels: dict[str, str]  # It has the project's name for each of the model's labels.


class Project:
    """Reads a project's labelling config."""

    def __init__(self, config: Any, labels: list[str]) -> None:
        self._controls = list(_controls(_view(config), labels))
        self._keys = list(dict.fromkeys(control.key for control in self._controls))
        if not self._controls:
            raise DataError(
                f"the labelling config needs a Labels tag on a Text tag, with some of {labels} as"
                " a Label's `value` or among its `predicted_values`"
            )

    def read(self, task: Any, settings: Settings) -> Task:
        """A task that cannot be read must not cost the others of its batch their predictions."""
        task = task if isinstance(task, dict) else {}
        try:
            return [_document(task.get("data"), key, settings) for key in self._keys]
        except DataError as error:
            logger.warning(
                "Label Studio's task %.20r gets no prediction: %s", task.get("id"), error
            )
            return str(error)

    def prediction(self, task: Task, rows: Iterator[Record], version: str) -> Record:
        """Makes it from the task's next `rows`. Its score is that of the least sure entity."""
        if isinstance(task, str):
            return {"error": task}
        entities = {key: next(rows)["entities"] for key in self._keys}
        regions: list[Record] = []
        for name, target, key, labels in self._controls:
            for entity in entities[key]:
                if entity["label"] in labels:
                    renamed = {**entity, "label": labels[entity["label"]]}
                    region = label_studio_region(len(regions), renamed, name, target)
                    regions.append({**region, "score": entity["confidence"]})
        score = min((region["score"] for region in regions), default=1.0)
        return {"model_version": version, "score": score, "result": regions}


def check_config(config: Any, labels: list[str]) -> None:
    """Label Studio shows a failure only at setup. A project may have no labels yet, though."""
    if config and _view(config).find(".//Label") is not None:
        Project(config, labels)


@contextmanager
def logged() -> Iterator[None]:
    """Label Studio throws away the body of an error, so the cause goes into the server's log."""
    try:
        yield
    except DataError as error:
        logger.warning("refused Label Studio's request: %s", error)
        raise


def _view(config: Any) -> ElementTree.Element:
    if not isinstance(config, str) or "<!DOCTYPE" in config:
        raise DataError("the labelling config is missing, or is not plain XML")
    try:
        return ElementTree.fromstring(config)
    except (ElementTree.ParseError, ValueError) as error:
        raise DataError(f"the labelling config is not valid XML: {error}") from None


def _controls(view: ElementTree.Element, labels: list[str]) -> Iterator[Control]:
    texts = {text.get("name", ""): text for text in view.iter("Text")}
    for control in view.iter("Labels"):
        target, names = control.get("toName", ""), _label_names(control, labels)
        if target in texts and names:
            if texts[target].get("valueType", "text").lower() != "text":
                raise DataError("the tasks hold links to their texts, and none is fetched here")
            key = texts[target].get("value", "").lstrip("$")
            yield Control(control.get("name", ""), target, key, names)


def _label_names(control: ElementTree.Element, labels: list[str]) -> dict[str, str]:
    names = {}
    for choice in control.iter("Label"):
        known_as = [choice.get("value", ""), *choice.get("predicted_values", "").split(",")]
        for name in set(map(str.strip, known_as)) & set(labels):
            names[name] = choice.get("alias") or known_as[0]
    return names


def _document(data: Any, key: str, settings: Settings) -> Document:
    data = data if isinstance(data, dict) else {}
    text = value_at(data, key.replace("[", ".").replace("]", ""))
    if text is None:  # A text that was uploaded before the config was saved has no name.
        text = data.get("$undefined$")
    if text is None:
        raise DataError(f"it has no {key!r} in its `data`")
    read = read_record({"text": str(text) if type(text) in (int, float) else text}, settings)
    if not isinstance(read, Document):
        raise DataError(read["error"])
    return read
