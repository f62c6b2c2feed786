"""A simulated reviewer, who knows the gold of TAB, goes through `review`'s queue.

    python -m experiments.reviewer base-en tab_train.jsonl.gz --gold gold.jsonl

It hides a name in the queue if any mention touches a gold name, and otherwise keeps it. Then it
reads: it hides each gold name that still shows, and keeps each hidden name that touches none.
A person is bare if a letter of any mention shows, titles aside.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from experiments.redaction import without_title
from ner_reasoning import Document, Entity, read_documents
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.redaction.plan import Decisions, Mark
from ner_reasoning.redaction.proposals import Proposal
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.redaction.text_context import mask
from ner_reasoning.web.review.actions import act
from ner_reasoning.web.review.lessons import save_lessons
from ner_reasoning.web.review.reviewing import Review

# The reviewer wants these of TAB's labels hidden, and leaves dates, sums and descriptions.
LABELS = {"PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "CODE": "ID"}


class Reviewer:
    """Checks one judgment, as each is a matter of its own."""

    def __init__(self, gold: Document, proposal: Proposal) -> None:
        self.review, self.text = Review([proposal], Decisions()), gold.text
        self.wanted = [without_title(e) for e in gold.entities if e.label in LABELS]

    def bare(self) -> list[Entity]:
        hidden = mask(len(self.text), (mark[:2] for mark in self.review.hidden(0)))
        return [
            entity
            for entity in self.wanted
            if any(
                self.text[i].isalnum() and not hidden[i] for i in range(entity.start, entity.end)
            )
        ]

    def counts(self) -> list[int]:
        """Counts the bare people, the bare mentions of any kind, and the words hidden wrongly."""
        people = {e.entity_id or e.text for e in self.bare() if e.label == "PERSON"}
        wrong = (mark.text for mark in self.review.hidden(0) if not self._touched(mark))
        return [len(people), len(self.bare()), len(re.findall(r"\w+", " ".join(wrong)))]

    def follow_queue(self) -> Iterator[None]:
        while queue := self.review.queue():
            marks = self._marks(queue[0])
            if touched := [entity for mark in marks for entity in self._touched(mark)]:
                name = max((mark.text for mark in marks), key=len)
                self._act("hide", entity=queue[0], name=name, label=LABELS[touched[0].label])
            else:
                self._act("keep", entity=queue[0])
            yield

    def read(self) -> Iterator[None]:
        while bare := self.bare():
            start, end, label = bare[0].span
            name = self.text[start:end]
            self._act("hide", start=start, end=end, name=name, label=LABELS[label])
            yield
        for entity in dict.fromkeys(mark.entity for mark in self.review.hidden(0)):
            if not any(map(self._touched, self._marks(entity))):
                self._act("keep", entity=entity)
                yield
        self._act("check")

    def _marks(self, entity: str) -> list[Mark]:
        return [mark for mark, _ in self.review.mentions[0] if mark.entity == entity]

    def _touched(self, mark: Mark) -> list[Entity]:
        return [e for e in self.wanted if e.start < mark.end and mark.start < e.end]

    def _act(self, kind: str, **fields: object) -> None:
        act(self.review, {"kind": kind, **fields})
        self.review.catch_up()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    parser.add_argument("--gold", type=Path, help="for the checked judgments")
    parser.add_argument("--threshold", type=float, help="in place of the default")
    args = parser.parse_args()
    arguments = {} if args.threshold is None else {"threshold": args.threshold}
    proposer, reviewers = proposer_of(args.model, arguments), []
    for gold in read_documents(args.corpus):
        source = InputText(str(gold.id), Document(gold.text))
        reviewers.append(Reviewer(gold, Proposal(source, *proposer.propose([source.document]))))

    def row(stage: str, decisions: int) -> list[object]:
        columns = zip(*(reviewer.counts() for reviewer in reviewers), strict=True)
        return [stage, decisions, *map(sum, columns)]

    rows, decisions, until_no_person = [row("unchecked", 0)], 0, 0
    for stage, steps in (("the queue", Reviewer.follow_queue), ("reading", Reviewer.read)):
        for reviewer in reviewers:
            is_bare = reviewer.counts()[0] > 0
            for _ in steps(reviewer):
                decisions, until_no_person = decisions + 1, until_no_person + is_bare
                is_bare = reviewer.counts()[0] > 0
        rows.append(row(f"after {stage}", decisions))
    print(tabulate(rows, ["", "decisions", "people bare", "mentions bare", "words hidden wrongly"]))
    people = sum(
        len({e.entity_id or e.text for e in r.wanted if e.label == "PERSON"}) for r in reviewers
    )
    print(f"{until_no_person} decisions left none of {people} people bare.")
    if args.gold:
        lines = []
        for reviewer in reviewers:
            save_lessons(reviewer.review, args.gold, args.gold.with_suffix(".tsv"))
            lines.append(args.gold.read_bytes())
        args.gold.write_bytes(b"".join(lines))
        args.gold.with_suffix(".tsv").unlink()


if __name__ == "__main__":
    main()
