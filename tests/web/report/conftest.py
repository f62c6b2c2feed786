import pytest

from ner_reasoning.inference.decoding.explanation import Change, RunnerUp
from ner_reasoning.names.corrections import Corrections
from ner_reasoning.names.rules import Rule
from tests.web.report.browsing import pair, show, span

MEMO = "😀 Mira Voskell joined Oskway.\nThen Dov Lund left Tarnwick Bay for Leeds.\n"
MEMO += "Nothing happened.\n" * 60 + "Later that year Voskell spoke on Monday. So did Quill."
WAR = "He saw the Battle of Antietam and the Bank of Leeds Trust.\nLeeds was quiet, as was LEEDS."


def memo():
    """One finding of each kind."""
    right = [("Mira Voskell", "PER"), ("Voskell", "PER", 1), ("Dov Lund", "PER")]
    gold, found = pair(
        MEMO,
        [*right, ("Oskway", "ORG"), ("Tarnwick Bay", "LOC"), ("Leeds", "LOC")],
        [*right, ("Oskway", "LOC"), ("Tarnwick", "LOC"), ("Monday", "ORG"), ("Nothing", "ORG")],
        "memo-1",
        {"Oskway": 0.4, "Voskell": 0.6},
    )
    full, short, moved = (span(MEMO, *entity) for entity in right)
    found.changes = {short: Change("ORG", [full]), moved: Change(None, [])}
    found.runners_up = {
        short: RunnerUp(*short[:2], "ORG", 0.3),
        full: RunnerUp(*full[:2], None, 0.05),
    }
    found.withdrawn = [span(MEMO, "Lund", "PER"), span(MEMO, "Quill", "PER")]
    found.names = [span(MEMO, "Oskway", "FIRM")]
    return gold, Corrections([Rule("never", "*", "Nothing")], [["PER", "ORG", "LOC"]])(found)


def war():
    """Errors that overlap and nest, within one label too, and two labels on the same words."""
    trust = ("Bank of Leeds Trust", "ORG")
    gold = [("Battle of Antietam", "MISC"), trust, ("Leeds", "LOC"), ("Leeds", "LOC", 1)]
    found = [("Battle", "ORG"), ("Antietam", "LOC"), ("Antietam", "PER"), trust]
    return pair(WAR, [*gold, ("Bank of Leeds", "ORG")], [*found, ("Bank of Leeds", "ORG")], "war-2")


@pytest.fixture
def report(tmp_path, tab):
    return show(tab, tmp_path, memo(), war(), pair("Calm.", [], [], "note-3"))
