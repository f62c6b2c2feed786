"""The records of annotation tools, as plain ones."""

import re
from collections.abc import Iterator
from typing import Any

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.annotations import ENTITY_KEYS
from ner_reasoning.corpus.formats.records import Record, require_record

_STORED_ELSEWHERE = re.compile(r"(/data/(upload|local-files)/|(https?|s3|gs|azure-blob)://)\S+")
# Label Studio's controls that say more of a region, and do not label it.
_ABOUT_A_REGION = {"choices", "datetime", "number", "rating", "textarea"}


class Unlabelled(Exception):
    """A task that nobody labelled is no example of a text with no entities."""


def unwrapped(value: Any) -> list[Any]:
    """The records in a value. NER Annotator wraps all of its own in one object."""
    if isinstance(value, dict) and "classes" in value and "text" not in value:
        return [own for own in value.get("annotations") or [value] if own]
    return [value]


def plain_record(value: Any) -> Record:
    if isinstance(value, list) and list(map(type, value)) == [str, dict]:  # spaCy's pair
        return {**value[1], "text": value[0]}
    record = require_record(value)
    if set(record) == {"id", "error"}:
        raise DataError(f"this row stands for an input that failed: {record['error']}")
    if record.get("answer") in ("reject", "ignore"):  # Prodigy
        raise Unlabelled(f"its answer is {record['answer']!r}")
    if isinstance(record.get("data"), str):  # doccano before 1.6
        record = {"text": record["data"], **record}
    if "tokenized_text" in record and "ner" in record:  # GLiNER
        record = {**record, "tokens": record["tokenized_text"], "entities": record["ner"]}
        record.update(offsets="tokens", inclusive_ends=True)
    if is_short_task(record):
        record = _short_task(record)
    elif isinstance(record.get("data"), dict) or _has_results(record.get("annotations")):
        record = _full_task(record)
    if "ner_reasoning_id" in record:  # the tools number their tasks anew
        record = {**record, "id": record["ner_reasoning_id"]}
    return record


def is_short_task(record: Any) -> bool:
    """Of Label Studio's JSON-MIN or CSV, where a task has a row for each of its annotations."""
    return isinstance(record, dict) and "annotation_id" in record and "annotator" in record


def _has_results(annotations: Any) -> bool:
    return isinstance(annotations, list) and any(
        isinstance(own, dict) and "result" in own for own in annotations
    )


def _full_task(task: Record) -> Record:
    data = task["data"] if isinstance(task.get("data"), dict) else task
    annotations = task.get("annotations", task.get("completions"))
    if annotations is None and "predictions" not in task:
        return {**data, **{key: own for key, own in task.items() if key != "data"}}
    if annotations and not _has_results(annotations):
        return {**data, **task}
    try:
        versions = [
            list(_regions(annotation["result"]))
            for annotation in annotations or []
            if not (annotation.get("was_cancelled") or annotation.get("skipped"))
        ]
    except (AttributeError, KeyError, TypeError):
        raise DataError('expected Label Studio annotations, each with a "result" list') from None
    if not versions:
        raise Unlabelled("this task has no annotation, or only cancelled ones")
    spans = {frozenset(repr((r["start"], r["end"], r["labels"])) for r in own) for own in versions}
    if len(spans) > 1:
        raise DataError(f"this task has {len(versions)} annotations that differ; export only one")
    return _with_regions({**data, "id": task.get("id", data.get("id"))}, versions[0])


def _short_task(task: Record) -> Record:
    if task["annotation_id"] in (None, ""):
        raise Unlabelled("this task has no annotation")
    results = [
        {"type": kind, "value": own}
        for control in task.values()
        for own in (control if isinstance(control, list) else [])
        for kind in ("labels", "taxonomy", "hypertextlabels", "paragraphlabels")
        if isinstance(own, dict) and kind in own
    ]
    return _with_regions(task, list(_regions(results))) if results else task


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
            labels = ["/".join(map(str, own)) if isinstance(own, list) else own for own in names]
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
    kept = {
        key: own
        for key, own in data.items()
        if key == "partial" or not (key in ENTITY_KEYS or isinstance(own, (list, dict)))
    }
    return {**kept, "entities": regions}
