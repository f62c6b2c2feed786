"""Redacts a run of files: proposes marks for all of them, decides, and writes the copies."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Optional, Union
from uuid import uuid4

import joblib
from tqdm import tqdm

from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.folders import found_files
from ner_reasoning.files.sandbox import scratch_folder
from ner_reasoning.files.saving import check_output
from ner_reasoning.files.source_file import LeftOut
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.progress import with_progress
from ner_reasoning.inference.tagging.resumable import fingerprint
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.names.name_list import read_names
from ner_reasoning.redaction import placeholders
from ner_reasoning.redaction.key import Key, index_of
from ner_reasoning.redaction.outputs import Output
from ner_reasoning.redaction.plan import Decisions
from ner_reasoning.redaction.plan_file import PlanFile
from ner_reasoning.redaction.proposals import Proposal, Proposals, propose_all
from ner_reasoning.redaction.proposer import Patterns
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.redaction.second_pass import NUMBERINGS, Outcome, decide_all, write_all
from ner_reasoning.redaction.withholding import withheld_warnings
from ner_reasoning.text.errors import DataError, PathOrStr, Paths
from ner_reasoning.text.wording import counted

STYLES = (*placeholders.STYLES, "fake")
NOTHING_FOUND = LeftOut("document has nothing hidden", "documents have nothing hidden")
_MAX_LISTED = 20


@dataclass
class Summary:
    """Says what a run did. It holds nothing of the documents, so it is safe to show."""

    expectation: str = ""  # This sentence says how much will have been missed.
    documents: int = 0
    hidden: Counter[str] = field(default_factory=Counter)  # It counts the mentions, by label.
    # For each kind of thing that was left out, this gives each document's count of it.
    notes: dict[LeftOut, dict[int, int]] = field(default_factory=dict)
    refused: dict[int, str] = field(default_factory=dict)  # It has each document's cause.
    skipped: int = 0  # These are hidden files, lock files and the like.

    def add(self, outcome: Outcome) -> None:
        if outcome.refusal:
            self.refused[outcome.number] = outcome.refusal
            return
        self.documents += 1
        self.hidden.update(mark.label for mark in outcome.marks)
        for kind, count in (outcome.left_out + Counter({NOTHING_FOUND: not outcome.marks})).items():
            self.notes.setdefault(kind, {})[outcome.number] = count

    def lines(self) -> list[str]:
        """Tells the user what was hidden, refused and left out."""
        by_cause: dict[str, list[int]] = {}
        for number, cause in self.refused.items():
            by_cause.setdefault(cause, []).append(number)
        lines = [
            f"{_numbered(numbers)} {'are' if numbers[1:] else 'is'} refused: {cause}"
            for cause, numbers in list(by_cause.items())[:_MAX_LISTED]
        ]
        by_label = ", ".join(f"{label} {count:,}" for label, count in self.hidden.most_common())
        lines.append(
            f"{counted(self.documents, 'document')} redacted, {len(self.refused):,} refused;"
            f" {counted(self.hidden.total(), 'mention')} hidden" + (by_label and f": {by_label}")
        )
        for kind, counts in self.notes.items():
            lines.append(f"{kind.sentence(sum(counts.values()))} ({_numbered(list(counts))}).")
        if self.skipped:
            lines.append(f"{counted(self.skipped, 'hidden or lock file')} went unread.")
        return lines


def _numbered(numbers: list[int]) -> str:
    shown = ", ".join(map(str, numbers[:_MAX_LISTED]))
    more = f" and {len(numbers) - _MAX_LISTED:,} more" if numbers[_MAX_LISTED:] else ""
    return f"{'documents' if numbers[1:] else 'document'} {shown}{more}"


def redact(
    model: Union[PathOrStr, Tagger], inputs: Paths, output: PathOrStr, **options: Any
) -> Summary:
    """Hides the entities that a model finds, or that a labelled file marks.

    The options are those of `Job`, and docs/redacting.md describes them.
    """
    with closing(Job(model, inputs, output, **options)) as job, job.opened():
        with closing(Proposals(job.propose())) as proposals:
            summary = job.write(proposals, job.decisions)
            if job.plan_file and not job.follows_plan and summary.documents:
                job.plan_file.save(job.decisions, proposals)
        return summary


class Job:
    """Runs a job's two passes. Further keywords go to `load`, as `threshold` does."""

    def __init__(
        self,
        model: Union[PathOrStr, Tagger],
        inputs: Paths,
        output: PathOrStr,
        *,
        key: Optional[PathOrStr] = None,
        plan: Optional[PathOrStr] = None,
        style: str = "placeholder",
        numbering: str = "document",
        labels: Optional[Collection[str]] = None,
        leave: Union[PathOrStr, Iterable[str], None] = None,
        patterns: Patterns = True,
        keep_pictures: bool = False,
        as_text: bool = False,
        force: bool = False,
        workers: Optional[int] = None,
        device: Device = "cpu",
        encoding: Optional[str] = None,
        fields: Optional[Mapping[str, str]] = None,
        column: Optional[str] = None,
        **load_arguments: Any,
    ) -> None:
        for name, value, known in (("style", style, STYLES), ("numbering", numbering, NUMBERINGS)):
            if value not in known:
                raise DataError(f"`{name}` must be one of {known}, not {value!r}")
        self.key, self.style, self.numbering, self._workers = key, style, numbering, workers
        _check_inputs(inputs)
        self.texts = Texts(inputs, encoding, fields, column)
        self.output = Output(str(output), as_text)
        self.proposer = proposer = proposer_of(model, load_arguments, device, labels, patterns)
        read_files: list[PathOrStr] = [*self.texts.files, *proposer.files]
        if isinstance(leave, (str, os.PathLike)):
            read_files.append(leave)
            leave = [name.text for name in read_names(leave)]
        _check_outputs(self.output, key, plan, read_files, force)
        self.plan_file = None if plan is None else PlanFile(plan)
        self.follows_plan = plan is not None and Path(plan).exists()
        self.decisions = self.plan_file.decisions if self.plan_file else Decisions()
        self.decisions.keep = list(dict.fromkeys([*self.decisions.keep, *(leave or ())]))

        # A Tagger that is passed in has no files by which a later run could know it. This module's
        # file stands for the release, whose recognisers may differ from the next one's.
        settings = [labels, patterns, load_arguments, bool(proposer.files) or uuid4()]
        self._identity = fingerprint([*proposer.files, __file__], settings)
        self._stack = ExitStack()
        self.texts.options = replace(
            self.texts.options,
            max_characters=proposer.settings.max_characters,
            keep_pictures=keep_pictures,
            language=proposer.tagger.backend.splitter.language if proposer.tagger else None,
            cache=self._stack.enter_context(scratch_folder()),
        )

    def close(self) -> None:
        self._stack.close()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Holds the outputs for the passes. The model's work is kept unless the block ends well."""
        with ExitStack() as stack:
            stack.enter_context(withheld_warnings())
            self._key = None if self.key is None else stack.enter_context(closing(Key(self.key)))
            self._journal = stack.enter_context(self.output.opened(self._identity))
            yield

    def propose(self) -> Iterable[Proposal]:
        """Reads the files, and gives each document's saved plan or, with none saved, a new one."""
        sources = _sources(self.texts, self.output)
        if self.plan_file and self.follows_plan:
            return with_progress("Reading", map(self.plan_file.proposal, sources), self.texts)
        return with_progress("Reading", self.propose_anew(sources), self.texts)

    def propose_anew(self, sources: Iterator[InputText]) -> Iterator[Proposal]:
        return propose_all(sources, self.proposer, self._journal, self._workers)

    def write(self, proposals: Union[Proposals, list[Proposal]], decisions: Decisions) -> Summary:
        """Writes the copies and the key. If it redacts nothing, it replaces nothing."""
        workers, key = self._workers or joblib.cpu_count(), self._key
        summary = Summary(self.proposer.expectation, skipped=len(self.texts.skipped))
        if self.follows_plan:
            summary.expectation = "The marks are those of the saved plan."
        decided = decide_all(proposals, decisions, self.style, self.numbering, workers)
        decided = tqdm(decided, "Writing", len(proposals), unit=" documents", disable=None)
        for outcome in write_all(decided, self.output, self.texts.options, workers):
            summary.add(outcome)
            if key:
                key.add(outcome)
        if summary.documents:
            with key.saving() if key else nullcontext():
                if key or self.output.form == "folder":
                    self.output.remove_earlier()
            self.output.publish()
        return summary


def _sources(texts: Texts, output: Output) -> Iterator[InputText]:
    documents = (item for file in texts.files for item in texts.documents_of(file, output.is_text))
    for number, item in enumerate(documents, start=1):
        if number > 1 and output.form == "file":
            raise DataError("OUT is one file, for several documents; give a folder, or .jsonl")
        yield item


def _check_inputs(inputs: Paths) -> None:
    """What is taken for a path may be a private text, so the error does not repeat it."""
    for number, path in enumerate(listed(inputs), start=1):
        try:
            if path != "-" and not os.path.exists(path):
                found_files(path)
        except (OSError, ValueError):
            raise DataError(
                f"input {number} is no file or folder. To redact a string in Python, use"
                " ner_reasoning.Redactor"
            ) from None


def _check_outputs(
    output: Output,
    key: Optional[PathOrStr],
    plan: Optional[PathOrStr],
    inputs: list[PathOrStr],
    force: bool,
) -> None:
    for name, path in (("key", key), ("plan", plan)):
        if path is None:
            continue
        is_file = str(path) != "-" and (Path(path).is_file() or not Path(path).exists())
        if not is_file or Path(path).resolve().is_relative_to(output.path):
            raise DataError(f"the {name} holds the names, so it must be a file that is not in OUT")
    if key is not None and plan is not None and Path(key).resolve() == Path(plan).resolve():
        raise DataError("the key and the plan must be two files")
    if output.name != "-":
        check_output(output.name, inputs, force)
    for path in () if key is None else (key, index_of(key)):
        check_output(path, inputs, force)
