"""Runs the first pass, which makes every document's plan and keeps them all on disk."""

import json
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.resumable import resumed
from ner_reasoning.inference.tagging.streaming import InputText, Result
from ner_reasoning.inference.tagging.workers import predict_stream
from ner_reasoning.redaction.plan import Plan
from ner_reasoning.redaction.proposer import Proposer
from ner_reasoning.redaction.whole_columns import judge_columns


class Proposal(NamedTuple):
    source: InputText
    plan: Union[Plan, Refusal]


class Proposals:
    """Holds a run's texts and plans in a file with no name, which not even a kill leaves behind."""

    def __init__(self, proposals: Iterable[Proposal]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets: list[int] = []
        for proposal in proposals:
            self._offsets.append(self._file.tell())
            pickle.dump(proposal, self._file)

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> Proposal:
        self._file.seek(self._offsets[index])
        return pickle.load(self._file)

    def __iter__(self) -> Iterator[Proposal]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._file.close()


def propose_all(
    inputs: Iterator[InputText], proposer: Proposer, journal: Path, workers: Optional[int] = None
) -> Iterator[Proposal]:
    """Makes the plans on all the cores. Those that a killed run left in the journal are kept."""
    job = partial(_propose, proposer)

    def predict(remaining: Iterator[InputText]) -> Iterator[Result]:
        if proposer.tagger is None:
            return chain.from_iterable(map(job, batches(remaining, lambda item: item.text)))
        return predict_stream(proposer.tagger, remaining, workers, job)

    for result in resumed(journal, inputs, predict):
        source, row = result.source, json.loads(result.output)
        plan = Refusal(row["error"]) if result.failed else plan_of(row, source.text)
        yield Proposal(source, plan)


def _propose(proposer: Proposer, inputs: list[InputText]) -> list[Result]:
    """Gives rows with offsets and no words, since a killed run leaves them on disk."""
    plans = iter(proposer.propose([item.document for item in inputs if not item.refusal]))
    results = []
    for item in inputs:
        plan = item.refusal or next(plans)
        if isinstance(plan, Refusal):
            results.append(Result.of(item, {"error": plan.cause}))
            continue
        row = judge_columns(item.text, plan, item.read.columns if item.read else ()).to_json()
        for mark in row["marks"]:
            del mark["text"], mark["entity"]
        results.append(Result.of(item, row))
    return results


def plan_of(row: dict[str, Any], text: str) -> Plan:
    """Reads a plan, and takes its marks' words from the text."""
    marks = [{**mark, "text": text[mark["start"] : mark["end"]]} for mark in row["marks"]]
    plan = Plan.from_json({**row, "marks": marks})
    spans = [*plan.kept, *(mark[:2] for mark in plan.marks)]
    if not all(0 <= start < end <= len(text) for start, end in spans):
        raise ValueError("A mark is outside the text.")
    return plan
