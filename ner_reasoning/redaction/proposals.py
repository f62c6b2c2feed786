"""The first pass of a run, which makes every document's plan and keeps them all on disk."""

import json
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.copying import checksum_of
from ner_reasoning.files.saving import replacing
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.resumable import resumed
from ner_reasoning.inference.tagging.streaming import InputText, Result
from ner_reasoning.inference.tagging.workers import predict_stream
from ner_reasoning.redaction.plan import Decisions, Plan
from ner_reasoning.redaction.proposer import Proposer
from ner_reasoning.redaction.whole_columns import judge_columns
from ner_reasoning.text.errors import DataError, PathOrStr, place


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
        plan = Refusal(row["error"]) if result.failed else _plan_of(row, source.text)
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


def _plan_of(row: dict[str, Any], text: str) -> Plan:
    marks = [{**mark, "text": text[mark["start"] : mark["end"]]} for mark in row["marks"]]
    return Plan.from_json({**row, "marks": marks})


def save_plans(path: PathOrStr, proposals: Iterable[Proposal], decisions: Decisions) -> None:
    """Writes the decisions on the first line, and then each document's plan on a line."""
    with replacing(path, 0o600) as file:
        file.write(json_line(decisions.to_json()).encode())
        for source, plan in proposals:
            if isinstance(plan, Plan):
                row = {"source": source.where, "checksum": checksum_of(source.text)}
                file.write(json_line(row | plan.to_json()).encode())


class SavedPlans:
    """Reads what `save_plans` wrote, and a person may have edited. A text finds its own plan."""

    def __init__(self, path: PathOrStr) -> None:
        self._path = path
        self._places: dict[tuple[Optional[str], str], tuple[int, int]] = {}
        self.decisions = Decisions()
        with open(path, "rb") as file:
            offset = 0
            for number, line in enumerate(file, start=1):
                try:
                    if number == 1:
                        self.decisions = _decisions_of(json.loads(line))
                    elif line.strip():
                        row = json.loads(line)
                        # Two files with one text may have been checked differently.
                        for source in (row["source"], None):
                            self._places.setdefault((source, row["checksum"]), (number, offset))
                except (ValueError, TypeError, KeyError):
                    raise self._damaged(number) from None
                offset += len(line)

    def proposal(self, source: InputText) -> Proposal:
        checksum = checksum_of(source.text)
        found = self._places.get((source.where, checksum)) or self._places.get((None, checksum))
        if source.refusal or not found:
            missing = Refusal("the plan has no document with this text; make a new plan")
            return Proposal(source, source.refusal or missing)
        with open(self._path, "rb") as file:
            file.seek(found[1])
            try:
                plan = _plan_of(json.loads(file.readline()), source.text)
            except (ValueError, TypeError, KeyError):
                raise self._damaged(found[0]) from None
        if not all(0 <= mark.start < mark.end <= len(source.text) for mark in plan.marks):
            raise self._damaged(found[0])
        return Proposal(source, plan)

    def _damaged(self, line: int) -> DataError:
        return DataError(f"{place(self._path, line)}: this is not as `redact --plan` writes it")


def _decisions_of(row: dict[str, Any]) -> Decisions:
    decisions, empty = Decisions.from_json(row), vars(Decisions())
    if any(type(value) is not type(empty[key]) for key, value in vars(decisions).items()):
        raise TypeError
    return decisions
