"""Reads the tasks that Label Studio exports, and writes those that it imports."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Optional
from xml.sax.saxutils import quoteattr

from ner_reasoning.corpus.formats.annotations import ENTITY_KEYS
from ner_reasoning.corpus.formats.prelabels import PRELABELS, notes_for_tool
from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.corpus.formats.state import Unlabelled
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import write_file
from ner_reasoning.text.document import CONTEXT_KEYS, Document
from ner_reasoning.text.errors import DataError

# A project shows the predictions of one version, so every round has the same. A connected model of
# this name takes their place.
_MODEL_VERSION = "ner-reasoning"
_OF_THE_IMPORT = (*ENTITY_KEYS, "model_labelled")
_STORED_ELSEWHERE = re.compile(r"(/data/(upload|local-files)/|(https?|s3|gs|azure-blob)://)\S+")
# These controls of Label Studio say more of a region, and do not label it.
_ABOUT_A_REGION = {"choices", "datetime", "number", "rating", "textarea"}


def task_records(record: Record) -> list[Record]:
    """Gives a plain record for each annotation of a task. Any other record is returned as it is."""
    if is_short_task(record):
        return [_short_task(record)]
    is_task = isinstance(record.get("data"), dict) or _has_results(record.get("annotations"))
    return _full_task(record) if is_task else [record]


def is_short_task(record: Any) -> bool:
    """Says whether it is a row of JSON-MIN or CSV, where each annotation has a row."""
    return isinstance(record, dict) and "annotation_id" in record and "annotator" in record


def _has_results(annotations: Any) -> bool:
    return isinstance(annotations, list) and any(
        isinstance(annotation, dict) and "result" in annotation for annotation in annotations
    )


def _full_task(task: Record) -> list[Record]:
    data = task["data"] if isinstance(task.get("data"), dict) else task
    annotations = task.get("annotations")
    if annotations is None and PRELABELS in data:  # Our own file was never imported.
        annotations = task.get("predictions")
    is_unlabelled = annotations == [] or (annotations is None and "predictions" in task)
    if not (_has_results(annotations) or is_unlabelled):
        return [{**data, **{key: value for key, value in task.items() if key != "data"}}]
    data = {**data, "id": task.get("id", data.get("id"))}
    try:
        records = [
            _with_regions(data, list(_regions(annotation["result"])))
            | {key: annotation.get(key) for key in ("lead_time", "updated_at")}
            for annotation in annotations or []
            if not annotation.get("was_cancelled")
        ]
    except (AttributeError, KeyError, TypeError):
        raise DataError('expected Label Studio annotations, each with a "result" list') from None
    if not records:
        raise Unlabelled("this task has no annotation, or only cancelled ones")
    return records


def _short_task(task: Record) -> Record:
    if task["annotation_id"] in (None, ""):
        raise Unlabelled("this task has no annotation")
    results = [
        {"type": kind, "value": region}
        for control in task.values()
        for region in (control if isinstance(control, list) else [])
        for kind in ("labels", "taxonomy", "hypertextlabels", "paragraphlabels")
        if isinstance(region, dict) and kind in region
    ]
    return _with_regions(task, list(_regions(results)))


def _regions(results: list[Any]) -> Iterator[Record]:
    with_spans = [r for r in results if "start" in r.get("value", ())]
    labelled = {repr(_ends(r)) for r in with_spans if r["value"].get("labels")}
    for result in with_spans:
        value, kind = result["value"], result.get("type", "labels")
        if "startOffset" in value:
            raise DataError(
                f"its {kind} count in HTML or in paragraphs, which cannot be read; label a plain"
                " text with a Text tag"
            )
        if kind not in _ABOUT_A_REGION and (
            kind == "labels" or repr(_ends(result)) not in labelled
        ):
            # A taxonomy gives a path for each choice.
            names = value.get(kind, [])
            labels = [
                "/".join(map(str, name)) if isinstance(name, list) else name for name in names
            ]
            yield {**value, "end": value.get("end"), "labels": labels}


def _ends(result: Record) -> tuple[Any, Any]:
    return result["value"]["start"], result["value"].get("end")


def _with_regions(data: Record, regions: list[Record]) -> Record:
    """Only the annotation counts, whatever spans the task was imported with."""
    if _STORED_ELSEWHERE.fullmatch(str(data.get("text"))):
        raise DataError(
            f"the export holds the address {data['text']!r}, and not the text; import the texts"
            " into Label Studio as a list of tasks, or put them in its place"
        )
    kept = {key: value for key, value in _scalars(data) if key not in _OF_THE_IMPORT}
    return {**kept, "partial": data.get("partial"), "entities": regions}


def _scalars(data: Record) -> Iterator[tuple[str, Any]]:
    """Yields the values that are not lists. Those of an inner object have dots in their keys."""
    for key, value in data.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", scalar) for inner, scalar in _scalars(value))
        elif not isinstance(value, list):
            yield key, value


def write_label_studio(
    documents: Sequence[Document], labels: Sequence[str], path: Path, as_predictions: Optional[bool]
) -> None:
    """Writes tasks, whose offsets count code points, and the project's labelling config."""
    tasks, has_context = [], any(any(document.context) for document in documents)
    # Label Studio refuses a task that lacks a key of the config.
    blanks = dict.fromkeys(CONTEXT_KEYS, "") if has_context else {}
    for document in documents:
        results = [label_studio_region(n, e.to_json()) for n, e in enumerate(document.entities)]
        task: Record = {"data": {"text": document.text, **blanks, **notes_for_tool(document)}}
        if as_predictions or (as_predictions is None and document.model_labelled):
            task["predictions"] = [{"result": results, "model_version": _MODEL_VERSION}]
        else:
            task["annotations"] = [{"result": results}]
        tasks.append(json_line(task).rstrip("\n"))
    write_file(path, ["[\n", ",\n".join(tasks), "\n]\n"])
    write_file(labelling_config_of(path), [_labelling_config(labels, has_context)])


def _labelling_config(labels: Sequence[str], has_context: bool) -> str:
    choices = "".join(f"    <Label value={quoteattr(label)}/>\n" for label in labels)
    text = '  <Text name="text" value="$text"/>\n'
    if has_context:
        before, after = (
            f'  <View style="opacity: 0.5"><Text name="{key}" value="${key}"/></View>\n'
            for key in CONTEXT_KEYS
        )
        text = before + text + after
    return f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n{text}</View>\n'


def label_studio_region(
    number: int, entity: dict[str, Any], control: str = "label", target: str = "text"
) -> dict[str, Any]:
    value = {**{key: entity[key] for key in ("start", "end", "text")}, "labels": [entity["label"]]}
    return {
        "id": f"e{number}",
        "from_name": control,
        "to_name": target,
        "type": "labels",
        "value": value,
    }


def labelling_config_of(tasks: Path) -> Path:
    return tasks.with_name(f"{tasks.name}.xml")
