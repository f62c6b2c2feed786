"""Redacts a run of files: proposes marks for all of them, decides, and writes the copies."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Optional, Union
from uuid import uuid4

import joblib
from tqdm import tqdm

from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.sandbox import scratch_folder
from ner_reasoning.files.saving import check_output
from ner_reasoning.files.source_file import FileOptions, LeftOut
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
from ner_reasoning.redaction.proposals import Proposals, SavedPlans, propose_all, save_plans
from ner_reasoning.redaction.proposer import Patterns
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.redaction.second_pass import NUMBERINGS, Outcome, decide_all, write_all
from ner_reasoning.redaction.withholding import withheld_warnings
from ner_reasoning.text.errors import DataError, PathOrStr, Paths

STYLES = (*placeholders.STYLES, "fake")
NOTHING_FOUND = LeftOut("document has nothing hidden", "documents have nothing hidden")


@dataclass
class Summary:
    """What a run did. It holds nothing of the documents, so it is safe to show."""

    expectation: str = ""  # This sentence says how much will have been missed.
    documents: int = 0
    hidden: Counter[str] = field(default_factory=Counter)  # the mentions, by label
    # For each kind of thing that was left out, this gives each document's count of it.
    notes: dict[LeftOut, dict[int, int]] = field(default_factory=dict)
    refused: dict[int, str] = field(default_factory=dict)  # each document's cause
    skipped: int = 0  # hidden files, lock files and the like

    def add(self, outcome: Outcome) -> None:
        if outcome.refusal:
            self.refused[outcome.number] = outcome.refusal
            return
        self.documents += 1
        self.hidden.update(mark.label for mark in outcome.marks)
        for kind, count in (outcome.left_out + Counter({NOTHING_FOUND: not outcome.marks})).items():
            self.notes.setdefault(kind, {})[outcome.number] = count


def redact(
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
) -> Summary:
    """Hides the entities that a model finds, or that a labelled file marks.

    docs/redacting.md describes the options. The rest go to `load`, as `threshold` does.
    """
    for name, value, known in (("style", style, STYLES), ("numbering", numbering, NUMBERINGS)):
        if value not in known:
            raise DataError(f"`{name}` must be one of {known}, not {value!r}")
    texts, out = Texts(inputs, encoding, fields, column), Output(str(output), as_text)
    labels = None if labels is None else listed(labels)
    proposer = proposer_of(model, load_arguments, device, labels, patterns)
    read_files: list[PathOrStr] = [*texts.files, *proposer.files]
    if isinstance(leave, (str, PathLike)):
        read_files.append(leave)
        leave = [name.text for name in read_names(leave)]
    saved = SavedPlans(plan) if plan is not None and Path(plan).exists() else None
    decisions = saved.decisions if saved else Decisions()
    decisions.keep = list(dict.fromkeys([*decisions.keep, *(leave or ())]))
    _check_outputs(out, key, plan, read_files, force)

    # A Tagger that is passed in has no files by which a later run could know it. This module's
    # file stands for the release, whose recognisers may differ from the next one's.
    settings = [labels, patterns, load_arguments, bool(proposer.files) or uuid4()]
    identity = fingerprint([*proposer.files, __file__], settings)
    with ExitStack() as stack:
        stack.enter_context(withheld_warnings())
        keeper = None if key is None else stack.enter_context(closing(Key(key)))
        journal = stack.enter_context(out.opened(identity))
        texts.options = replace(
            texts.options,
            max_characters=proposer.settings.max_characters,
            keep_pictures=keep_pictures,
            language=proposer.tagger.backend.splitter.language if proposer.tagger else None,
            cache=stack.enter_context(scratch_folder()),
        )
        sources = _sources(texts, out)
        proposed = (
            map(saved.proposal, sources)
            if saved
            else propose_all(sources, proposer, journal, workers)
        )
        proposals = Proposals(with_progress("Reading", proposed, texts))
        stack.callback(proposals.close)
        workers = workers or joblib.cpu_count()
        decided = decide_all(proposals, decisions, style, numbering, workers)
        decided = tqdm(decided, "Writing", len(proposals), unit=" documents", disable=None)
        summary = write_run(decided, out, keeper, texts.options, workers)
        if plan is not None and not saved and summary.documents:
            save_plans(plan, proposals, decisions)
    summary.expectation = (
        "The marks are those of the saved plan." if saved else proposer.expectation
    )
    summary.skipped = len(texts.skipped)
    return summary


def write_run(
    decided: Iterable[Outcome],
    output: Output,
    key: Optional[Key],
    options: FileOptions,
    workers: int = 1,
) -> Summary:
    """Writes the copies and the key. A run that redacted nothing writes and replaces nothing."""
    summary = Summary()
    for outcome in write_all(decided, output, options, workers):
        summary.add(outcome)
        if key:
            key.add(outcome)
    if summary.documents:
        with key.saving() if key else nullcontext():
            if key or output.form == "folder":
                output.remove_earlier()
        output.publish()
    return summary


def _sources(texts: Texts, output: Output) -> Iterator[InputText]:
    documents = (item for file in texts.files for item in texts.documents_of(file, output.is_text))
    for number, item in enumerate(documents, start=1):
        if number > 1 and output.form == "file":
            raise DataError("OUT is one file, for several documents; give a folder, or .jsonl")
        yield item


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
