"""Runs the second pass, which decides what each document hides and writes its copy."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, Optional, Union

from more_itertools import peekable

from ner_reasoning.files.copying import Copy, CopyRequest, checksum_of, write_copies
from ner_reasoning.files.kinds import suffix_of
from ner_reasoning.files.sandbox import isolated
from ner_reasoning.files.source_file import Box, FileOptions, LeftOut, Refusal
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.texts import TABLE_SUFFIXES
from ner_reasoning.inference.tagging.workers import in_workers
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.fakes import FakeNames, RealWords
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.outputs import Output
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.plan import Decisions, Mark, Plan
from ner_reasoning.redaction.proposals import Proposal
from ner_reasoning.text.replacements import Replacement, replaced

NUMBERINGS = ("document", "run")


@dataclass(repr=False)
class Outcome:
    """Says what became of one document. It holds the names."""

    number: int
    source: Path
    source_id: Any
    part: Optional[int]  # This is None for a row or a record, which is no source file.
    checksum: str = ""
    refusal: Optional[str] = None  # This cause quotes nothing.
    numbering: str = "document"
    marks: list[Mark] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)
    boxes: Sequence[Box] = ()
    places: list[str] = field(default_factory=list)  # These say where each is, if that is known.
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    text: str = ""  # This is the redacted text of a row, which has no file to read again.
    copy: Optional[Path] = None
    file: Optional[str] = None  # This is the copy's name, unless it is a row.


def numbering_group(file: Optional[Path], numbering: str) -> Union[Path, str, None]:
    """Says which documents are numbered together. With None, a document is numbered alone."""
    is_table = file is not None and suffix_of(file.name) in TABLE_SUFFIXES
    return "run" if numbering == "run" else file if is_table else None


def decide_all(
    proposals: Iterable[Proposal],
    decisions: Decisions,
    style: str,
    numbering: str,
    workers: int = 1,
) -> Iterator[Outcome]:
    """Yields what each document hides, and its placeholders. It reads the proposals twice."""
    pool, real_words = NamePool(), RealWords()
    shared: dict[Any, Union[Numbering, FakeNames]] = {}

    def numbering_of(file: Optional[Path]) -> Union[Numbering, FakeNames]:
        """Makes a new one, unless the run or the rows of a table are numbered together."""
        group = numbering_group(file, numbering)
        if group in shared:
            return shared[group]
        new = FakeNames(real_words) if style == "fake" else Numbering(style)
        return new if group is None else shared.setdefault(group, new)

    for source, plan in proposals:
        if isinstance(plan, Plan):
            pool.add(plan)
            numbering_of(source.file).reserve(source.text)

    decider = Decider(pool, decisions)
    pool.mentions()  # The matcher is built once, for all the workers.
    groups = peekable(batches(proposals, lambda proposal: proposal.source.text))
    decided = in_workers(partial(_decide, decider), groups, workers if groups[1:2] else 1)
    for number, (source, plan) in enumerate(decided, start=1):
        outcome = Outcome(number, source.file or Path(), source.document.id, source.part)
        if isinstance(plan, Refusal):
            outcome.refusal = f"line {source.line}: {plan.cause}" if source.line else plan.cause
            yield outcome
            continue
        outcome.marks, outcome.boxes = plan.marks, plan.boxes
        outcome.numbering = numbering
        outcome.replacements = numbering_of(source.file).replacements(source.text, plan.marks)
        if source.read:
            outcome.checksum = checksum_of(source.text)
        else:
            outcome.text = replaced(source.text, outcome.replacements)
        yield outcome


def _decide(decider: Decider, proposals: list[Proposal]) -> list[Proposal]:
    """Gives each plan with just the marks that are hidden."""
    decided = []
    for source, plan in proposals:
        if isinstance(plan, Plan):
            fixed = source.read.fixed if source.read else ()
            plan = Plan(decider.decide(source.text, plan, fixed), boxes=plan.boxes)
        decided.append(Proposal(source, plan))
    return decided


def write_all(
    decided: Iterable[Outcome], output: Output, options: FileOptions, workers: int = 1
) -> Iterator[Outcome]:
    """Writes the copies, and yields the outcomes in order."""
    for outcome in _with_copies(decided, output, options, workers):
        if not outcome.refusal:
            try:
                outcome.file = output.add(outcome.number, outcome.copy or outcome.text)
            except Refusal as refusal:
                outcome.refusal = refusal.cause
        if outcome.refusal:
            output.refuse(outcome.number, outcome.refusal)
        yield outcome


def _with_copies(
    decided: Iterable[Outcome], output: Output, options: FileOptions, workers: int
) -> Iterator[Outcome]:
    """Copies several files at once. The threads only wait, each for a sandbox of its own."""
    waiting: deque[Future[list[Outcome]]] = deque()
    with ThreadPoolExecutor(workers) as threads:
        # A mailbox is opened once for all of its messages.
        for file, outcomes in groupby(decided, lambda each: each.part is not None and each.source):
            while len(waiting) > (workers if file else 0):
                yield from waiting.popleft().result()
            if file:
                waiting.append(threads.submit(_copy_file, list(outcomes), output, options))
            else:
                yield from outcomes
        while waiting:
            yield from waiting.popleft().result()


def _copy_file(outcomes: list[Outcome], output: Output, options: FileOptions) -> list[Outcome]:
    wanted = [outcome for outcome in outcomes if not outcome.refusal]
    requests = {
        each.part: CopyRequest(
            each.checksum,
            each.replacements,
            output.stem_of(each.number),
            output.is_text,
            each.boxes,
        )
        for each in wanted
    }
    copies: list[Union[Copy, Refusal]] = []
    failure = Refusal("the file changed while it was being redacted")
    try:
        if wanted:
            copies.extend(isolated(write_copies, outcomes[0].source, options, requests))
    except Refusal as refusal:
        failure = refusal
    for outcome, copy in zip_longest(wanted, copies, fillvalue=failure):
        assert isinstance(outcome, Outcome)
        if isinstance(copy, Refusal):
            outcome.refusal = copy.cause
        else:
            outcome.copy, outcome.replacements, outcome.places, outcome.left_out = copy
    return outcomes
