"""What each action makes of the copies, with no browser."""

from pathlib import Path

import pytest

from ner_reasoning import DataError, Document, read_documents
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.names.rules import read_rules
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.plan import Decisions
from ner_reasoning.redaction.plan_file import PlanFile
from ner_reasoning.redaction.proposals import Proposal
from ner_reasoning.redaction.second_pass import decide_all
from ner_reasoning.web.review.actions import act
from ner_reasoning.web.review.lessons import save_lessons
from ner_reasoning.web.review.reviewing import Review
from ner_reasoning.web.review.views import view
from tests.redaction.helpers import ScriptedTagger

FOUND = {
    "Mira Voskell, or Mimi, left Harbour Freight. Voskell led Heron on Teams.": {
        "Mira Voskell": ("PER", 0.99),
        "Mimi": ("PER", 0.4),
        "Harbour Freight": ("ORG", 0.8),
        "Heron": ("ORG", 0.03),
        "Teams": ("ORG", 0.01),
    },
    "Dov Lund met Mira Voskell by Harbour, and Heron ended. Lund paid Quill.": {
        "Dov Lund": ("PER", 0.99),
        "Harbour": ("LOC", 0.1),
    },
}
FIRST, SECOND = FOUND


@pytest.fixture
def review(tmp_path):
    proposals = []
    for name, (text, found) in zip("ab", FOUND.items(), strict=True):
        (plan,) = ModelProposer(ScriptedTagger(found, threshold=0.05)).propose([Document(text)])
        proposals.append(Proposal(InputText(name, Document(text), file=Path(name)), plan))
    plan_file = PlanFile(tmp_path / "plan.jsonl")
    plan_file.save(Decisions(), proposals)
    return Review(proposals, Decisions(), plan_file.save)


def at(document, words):
    start = list(FOUND)[document].index(words)
    return {"document": document, "start": start, "end": start + len(words)}


def saved_copies(review, folder):
    """Gives the copies by the saved plan, which the page must show placeholder for placeholder."""
    plan_file = PlanFile(folder / "plan.jsonl")
    proposals = [plan_file.proposal(source) for source, _ in review.proposals]
    outcomes = list(decide_all(proposals, plan_file.decisions, "placeholder", "run"))
    while review.pending():
        review.catch_up(0.001)
    for index, outcome in enumerate(outcomes):
        assert review.hidden(index) == outcome.marks
        shown = view(review, index, numbering="run")["placeholders"]
        assert shown == [each.placeholder for each in outcome.replacements]
    return " ".join(outcome.text for outcome in outcomes)


BEFORE = (
    "[PER 1], or [PER 2], left [ORG 1]. [PER 1] led Heron on Teams."
    " [PER 3] met [PER 1] by [LOC 1], and Heron ended. [PER 3] paid Quill."
)
KEEP_LUND = {"kind": "keep", "entity": "dov lund"}
HIDE_HERON = {"kind": "hide", "entity": "heron", "name": "Heron", "label": "ORG"}
HIDE_HARBOUR = {"kind": "hide", "entity": "harbour", "name": "Harbour", "label": "LOC"}
CASES = [
    ([HIDE_HARBOUR, {"kind": "keep", "entity": "harbour freight"}], ["Harbour Freight", "by [LOC"]),
    ([HIDE_HERON], ["led [ORG 2] on", "and [ORG 2] ended"]),
    ([HIDE_HERON, {"kind": "keep", "entity": "heron"}], [BEFORE]),
    ([{"kind": "hide here", "label": "ORG", **at(1, "Heron")}], ["led Heron", "and [ORG 2] ended"]),
    ([{"kind": "hide", "name": "Quill", "label": "PER", **at(1, "Quill")}], ["paid [PER 4]."]),
    ([KEEP_LUND], ["Dov Lund met [PER 1]", "Lund paid"]),
    ([{"kind": "keep", "entity": "harbour"}], ["left [ORG 1].", "by Harbour,"]),
    ([{"kind": "keep here", **at(1, "Mira Voskell")}], ["[PER 1], or", "met Mira Voskell by"]),
    (
        [KEEP_LUND, {"kind": "hide here", "label": "PER", **at(1, "Dov Lund")}],
        ["[PER 3] met", "Lund paid"],
    ),
    (
        [KEEP_LUND, {"kind": "hide", "name": "Lund", "label": "PER"}],
        ["[PER 3] met", "[PER 3] paid"],
    ),
    ([{"kind": "merge", "entity": "mimi", "into": "mira voskell", "label": "PER"}], ["or [PER 1]"]),
    (
        [{"kind": "split", "entity": "mira voskell", "name": "Voskell"}],
        ["[PER 3] led", "met [PER 1]"],
    ),
    ([{"kind": "hide", "entity": "dov lund", "name": "Dov Lund", "label": "ID"}], ["[ID 1] paid"]),
]


@pytest.mark.parametrize(("actions", "expected"), CASES)
def test_an_action_is_saved_and_can_be_undone(review, tmp_path, actions, expected):
    for action in actions:
        act(review, action)
        copies = saved_copies(review, tmp_path)
    assert [words for words in expected if words not in copies] == [], copies
    for _ in actions:
        act(review, {"kind": "undo"})
    assert saved_copies(review, tmp_path) == BEFORE


def test_the_queue_has_what_shows_first_and_loses_what_is_decided(review):
    assert review.queue() == ["heron", "teams", "harbour", "mimi"]
    act(review, HIDE_HERON)
    act(review, {"kind": "keep", "entity": "harbour"})
    assert review.queue() == ["teams", "mimi"]
    act(review, {"kind": "merge", "entity": "mimi", "into": "teams", "label": "ORG"})
    review.catch_up()
    assert review.queue() == ["teams"]


def test_only_a_checked_document_is_gold_and_the_decisions_become_corrections(review, tmp_path):
    for action in (HIDE_HERON, KEEP_LUND, {"kind": "keep", "entity": "teams"}):
        act(review, action)
    act(review, {"kind": "check", "document": 1})
    save_lessons(review, tmp_path / "gold.jsonl", tmp_path / "rules.tsv")
    (gold,) = read_documents(tmp_path / "gold.jsonl")
    assert (gold.text, gold.model_labelled) == (SECOND, None)
    assert [entity.text for entity in gold.entities] == ["Mira Voskell", "Harbour", "Heron"]
    rules = read_rules(tmp_path / "rules.tsv")
    assert rules == [("always", "ORG", "Heron"), ("never", "*", "Dov Lund")]


def test_a_decision_that_cannot_be_saved_is_not_made(review, tmp_path):
    (tmp_path / ".plan.jsonl.partial").mkdir()
    with pytest.raises(DataError, match="cannot be written"):
        act(review, {"kind": "keep here", **at(1, "Dov Lund")})
    (tmp_path / ".plan.jsonl.partial").rmdir()
    act(review, {"kind": "check"})
    assert saved_copies(review, tmp_path) == BEFORE


@pytest.mark.parametrize(
    "action",
    [
        {"kind": "burn"},
        {"kind": "check", "document": 2},
        {"kind": "keep", "entity": 1},
        {"kind": "hide", "name": "Quill"},
        {"kind": "box", "box": [1, 0.5, 0, 0.4, 1]},
    ],
)
def test_a_malformed_action_changes_nothing(review, tmp_path, action):
    with pytest.raises(DataError):
        act(review, action)
    assert saved_copies(review, tmp_path) == BEFORE


def test_a_plan_of_a_later_release_is_refused(tmp_path):
    (tmp_path / "plan.jsonl").write_text('{"version": 2, "more": 1}\n')
    with pytest.raises(DataError, match="later release"):
        PlanFile(tmp_path / "plan.jsonl")
