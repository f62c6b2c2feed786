"""The second pass of a run, which decides what each document hides and writes its copy."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.files.copying import CopyRequest, checksum_of, write_copies
from ner_reasoning.files.kinds import suffix_of
from ner_reasoning.files.sandbox import isolated
from ner_reasoning.files.source_file import FileOptions, LeftOut, Refusal
from ner_reasoning.inference.tagging.texts import TABLE_SUFFIXES
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.fakes import FakeNames, RealWords
from ner_reasoning.redaction.outputs import Output
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.plan import Decisions, Mark, Plan
from ner_reasoning.redaction.pool import NamePool
from ner_reasoning.redaction.proposals import Proposals
from ner_reasoning.text.replacements import Replacement, replaced

NUMBERINGS = ("document", "run")


@dataclass(repr=False)
class Outcome:
    """What became of one document. It holds the names, but not the rest of the text."""

    number: int
    source: Path
    source_id: Any
    part: Optional[int]  # This is None for a row or a record, which is no source file.
    checksum: str = ""
    refusal: Optional[str] = None  # This cause quotes nothing.
    marks: list[Mark] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)  # There is one for each mark.
    places: list[str] = field(default_factory=list)  # These say where each is, if that is known.
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    file: Optional[str] = None  # This is the copy's name, unless it is a row.


def decide_all(
    proposals: Proposals, decisions: Decisions, style: str, numbering: str
) -> Iterator[tuple[Outcome, str]]:
    """Yields what each document hides, with its redacted text. It needs no model."""
    pool, real_words = NamePool(), RealWords()
    shared: dict[Any, Union[Numbering, FakeNames]] = {}

    def numbering_of(file: Optional[Path]) -> Union[Numbering, FakeNames]:
        """Makes a new one, unless the run or the rows of a table are numbered together."""
        is_table = file is not None and suffix_of(file.name) in TABLE_SUFFIXES
        group = "run" if numbering == "run" else file if is_table else None
        if group in shared:
            return shared[group]
        new = FakeNames(real_words) if style == "fake" else Numbering(style)
        return new if group is None else shared.setdefault(group, new)

    for source, plan in proposals:
        if isinstance(plan, Plan):
            pool.add(plan)
            numbering_of(source.file).reserve(source.text)

    decider = Decider(pool, decisions)
    for number, (source, plan) in enumerate(proposals, start=1):
        outcome = Outcome(number, source.file or Path(), source.document.id, source.part)
        if isinstance(plan, Refusal):
            outcome.refusal = f"line {source.line}: {plan.cause}" if source.line else plan.cause
            yield outcome, ""
            continue
        if source.read:
            outcome.checksum, outcome.left_out = checksum_of(source.text), source.read.left_out
        outcome.marks = decider.decide(source.text, plan, source.read.fixed if source.read else ())
        outcome.replacements = numbering_of(source.file).replacements(source.text, outcome.marks)
        yield outcome, replaced(source.text, outcome.replacements)


def write_all(
    decided: Iterable[tuple[Outcome, str]],
    output: Output,
    options: FileOptions,
    workers: int = 1,
    needs_places: bool = False,
) -> Iterator[Outcome]:
    """Writes the copies, of several files at once, and yields the outcomes in order."""

    def with_texts_written() -> Iterator[Outcome]:
        for outcome, text in decided:
            if outcome.refusal:
                output.refuse(outcome.number, outcome.refusal)
            elif output.is_text or outcome.part is None:
                try:
                    outcome.file = output.write_text(outcome.number, text)
                except Refusal as refusal:
                    outcome.refusal = refusal.cause
            yield outcome

    # The threads only wait, each for a sandbox of its own.
    with ThreadPoolExecutor(workers) as threads:
        waiting: deque[Future[list[Outcome]]] = deque()
        # A mailbox is opened once for all of its messages. Rows need no opening.
        for _, group in groupby(with_texts_written(), _file_or_row):
            outcomes = list(group)
            if outcomes[0].part is None or (output.is_text and not needs_places):
                waiting.append(done := Future())
                done.set_result(outcomes)
            else:
                waiting.append(threads.submit(_copy_file, outcomes, output, options))
            if len(waiting) > workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


def _file_or_row(outcome: Outcome) -> Union[Path, int]:
    return outcome.number if outcome.part is None else outcome.source


def _copy_file(outcomes: list[Outcome], output: Output, options: FileOptions) -> list[Outcome]:
    wanted = [outcome for outcome in outcomes if not outcome.refusal]
    requests = {
        each.part: CopyRequest(each.checksum, each.replacements, output.stem_of(each.number))
        for each in wanted
    }
    copies = []
    try:
        for copy in isolated(write_copies, outcomes[0].source, options, requests) if wanted else ():
            copies.append(copy)
        failure = Refusal("the file changed while it was being redacted")
    except Refusal as refusal:
        failure = refusal
    copies += [failure] * (len(wanted) - len(copies))
    for outcome, copy in zip(wanted, copies, strict=True):
        if isinstance(copy, Refusal):
            outcome.refusal = None if output.is_text else copy.cause
            continue
        outcome.places, outcome.left_out = copy.places, copy.left_out
        if copy.path:
            try:
                outcome.file = output.accept(copy.path)
            except Refusal as refusal:
                outcome.refusal = refusal.cause
    return outcomes
