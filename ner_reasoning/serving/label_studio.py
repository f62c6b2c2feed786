"""What Label Studio sends its ML backend, and wants back. Its offsets count code points."""

from typing import Any, NamedTuple
from xml.etree import ElementTree

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.label_studio import label_studio_region
from ner_reasoning.corpus.formats.records import Record


class Project(NamedTuple):
    control: str  # the names of its Labels tag, and of the Text tag that this labels
    target: str
    key: str  # of the text, in a task's data
    labels: dict[str, str]  # the project's name for each of the model's labels that it has

    @classmethod
    def of(cls, config: Any, labels: list[str]) -> "Project":
        """From the project's labelling config."""
        if not isinstance(config, str) or "<!DOCTYPE" in config:
            raise DataError("the labelling config is missing, or is not plain XML")
        try:
            view = ElementTree.fromstring(config)
        except (ElementTree.ParseError, ValueError) as error:
            raise DataError(f"the labelling config is not valid XML: {error}") from None
        texts = {text.get("name"): text for text in view.iter("Text")}
        for control in view.iter("Labels"):
            text = texts.get(control.get("toName"))
            if text is not None and (names := _label_names(control, labels)):
                if text.get("valueType", "text").lower() != "text":
                    raise DataError("the tasks hold links to their texts, and none is fetched here")
                key = text.get("value", "").lstrip("$")
                return cls(control.get("name", ""), text.get("name", ""), key, names)
        raise DataError(
            f"the labelling config needs a Labels tag on a Text tag, with some of {labels} as a"
            " Label's `value` or among its `predicted_values`"
        )

    def record(self, task: Any) -> Record:
        data = task.get("data") if isinstance(task, dict) else None
        # A text that was uploaded before the config was saved has no name.
        keys = [key for key in (self.key, "$undefined$") if isinstance(data, dict) and key in data]
        if not (data and keys):
            raise DataError(f"a task has no {self.key!r} in its `data`")
        return {"text": data[keys[0]]}

    def prediction(self, row: Record, version: str) -> Record:
        """Its score is that of the least sure entity, so sorting by it brings doubtful tasks up."""
        entities = [entity for entity in row["entities"] if entity["label"] in self.labels]
        regions = [
            label_studio_region(
                n, {**e, "label": self.labels[e["label"]]}, self.control, self.target
            )
            | {"score": e["confidence"]}
            for n, e in enumerate(entities)
        ]
        score = min((entity["confidence"] for entity in entities), default=1.0)
        return {"model_version": version, "score": score, "result": regions}


def _label_names(control: ElementTree.Element, labels: list[str]) -> dict[str, str]:
    names = {}
    for choice in control.iter("Label"):
        known_as = [choice.get("value", ""), *choice.get("predicted_values", "").split(",")]
        for name in set(map(str.strip, known_as)) & set(labels):
            names[name] = choice.get("alias") or known_as[0]
    return names
