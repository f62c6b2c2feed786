import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning import DataError, Document, load
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.proposing import proposer_of
from tests.helpers import EXPORT, demo_texts, write_jsonl
from tests.redaction.helpers import ScriptedTagger, copy_of, hidden_by

PER, ORG, UNSURE = ("PER", 0.95), ("ORG", 0.95), ("PER", 0.1)


@pytest.mark.parametrize(
    ("text", "found", "expected"),
    [
        (
            "Anna Berg owes Peter Quill the rent.",
            {"Anna Berg": PER, "owes": UNSURE, "Peter Quill": PER},
            "[PER 1] owes [PER 2] the rent.",
        ),
        (
            "Give Anna Berg Peter's key.",
            {"Anna Berg": PER, "Peter's": PER},
            "Give [PER 1] [PER 2]'s key.",
        ),
        (
            "Not Anna and Peter never",
            {"Not Anna and Peter never": PER},
            "Not [PER 1] and [PER 2] never",
        ),
        ("Ask Dr. Ilka Berg.", {"Dr. Ilka Berg.": PER}, "Ask Dr. [PER 1]."),
        ("Ask Ilka Berg.", {"Ilka": UNSURE, "Berg": PER}, "Ask [PER 1]."),
        (
            "By: Ilka Berg\nTitle: Clerk",
            {"Ilka Berg\nTitle: Clerk": PER},
            "By: [PER 1]\nTitle: Clerk",
        ),
        ("Ilka Berg: hello", {"Ilka Berg": PER}, "[PER 1]: hello"),
        ("Ms Holder paid the Holder.", {"Holder": PER}, "Ms [PER 1] paid the Holder."),
        ("Son Page left. Page won. Page 2", {"Son Page": PER}, "[PER 1] left. [PER 1] won. Page 2"),
        ("so i told mark", {"mark": UNSURE}, "so i told [PER 1]"),
        ("Ilka met [WITNESS A].", {"Ilka": PER, "WITNESS A]": PER}, "[PER 1] met [WITNESS A]."),
        (
            "Paid $5,000 on 3 May 2020",
            {"5,000": ("ID", 0.9), "May": PER},
            "Paid $5,000 on 3 May 2020",
        ),
        (
            'Oskway Mills Ltd ("OML") lets it (the "Works"). OML runs the Works for the Tenant.',
            {"Oskway Mills Ltd": ORG, "Works": ORG, "Tenant": ORG},
            '[ORG 1] ("[ORG 1]") lets it (the "Works"). [ORG 1] runs the Works for the Tenant.',
        ),
        (
            "甲方闻人舒付款，乙方不付。",
            {"甲方": ORG, "舒": PER, "乙方": PER},
            "甲方[PER 1]付款，乙方不付。",
        ),
        ("Witness: hope best\nName: Tenant", {}, "Witness: [PER 1]\nName: Tenant"),
    ],
)
def test_a_mark_takes_in_only_the_name(text, found, expected):
    assert hidden_by(ScriptedTagger(found), text) == expected


WORDS = ["Anna", "anna", "Berg", "Mr", "owes", "Oskway", "Ltd", "Name:", "May", ",", "\n"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), st.data())
def test_a_lower_threshold_never_shows_what_a_higher_one_hid(words, data):
    text = " ".join(words)
    guesses = st.tuples(st.sampled_from(["PER", "ORG"]), st.sampled_from([0.02, 0.2, 0.6, 0.95]))
    phrases = [" ".join(words[n : n + 2]) for n in range(len(words))] + words
    found = data.draw(st.dictionaries(st.sampled_from(phrases), guesses))
    before = set()
    for threshold in (0.9, 0.5, 0.1, 0.01):
        (plan,) = ModelProposer(ScriptedTagger(found, threshold=threshold)).propose(
            [Document(text)]
        )
        marks = Decider().decide(text, plan)
        hidden = {at for mark in marks for at in range(mark.start, mark.end) if text[at].isalnum()}
        assert hidden >= before
        before = hidden


def test_a_plan_holds_the_words_that_were_nearly_hidden():
    tagger = ScriptedTagger({"Ilka": ("PER", 0.02), "Berg": ("PER", 0.001)})
    (plan,) = ModelProposer(tagger).propose([Document("Ilka saw Berg")])
    assert [(mark.text, mark.confidence) for mark in plan.marks] == [("Ilka", 0.02)]
    assert copy_of("Ilka saw Berg", plan) == "Ilka saw Berg"


def test_a_ready_model_hides_its_chosen_labels_and_a_fitted_one_all():
    text, found = "Ilka left in 2020", {"Ilka": PER, "2020": ("TIME", 0.9)}
    ready = ScriptedTagger(found, tuning=Tuning(hidden_labels=("PER",)))
    assert hidden_by(ready, text) == "[PER 1] left in 2020"
    assert hidden_by(ready, text, ["all"]) == "[PER 1] left in [TIME 1]"
    fitted = ScriptedTagger({**found, "Ms Ilka": PER}, tuning=Tuning())
    assert hidden_by(fitted, f"Ms {text}") == "[PER 1] left in [TIME 1]"
    with pytest.raises(DataError, match=r"`labels` has \['PERSON'\]"):
        hidden_by(ready, text, ["PERSON"])


def test_a_rule_hides_in_any_case_whatever_the_model_and_the_labels_say():
    rules = [("always", "ORG", "Heron"), ("pattern", "JOB", r"J\d\d"), ("never", "*", "Acme")]
    found = {"Project Heron J12 week": ("TIME", 0.6), "Acme": PER, "Acme Berg": PER}
    tagger = ScriptedTagger(found, corrections=rules)
    assert hidden_by(tagger, "Acme: Project Heron J12 week, HERON, heron, Acme Berg", ["PER"]) == (
        "Acme: Project [ORG 1] [JOB 1] week, [ORG 1], [ORG 1], [PER 1]"
    )


ENGLISH = "The tenant wrote to the agent about the roof, and asked that it be mended by the autumn."
GERMAN = "Der Mieter hat die Wohnung nicht bezahlt und wurde deshalb von seinem Vermieter verklagt."
CHINESE = "承租人写信给中介，说屋顶漏水，要求在秋天以前修好，否则就不再支付剩下的租金。"


@pytest.mark.parametrize(
    ("language", "own", "foreign"),
    [
        ("en", ENGLISH, "Иван Смирнов"),
        ("en", ENGLISH, "张建国"),
        ("en", ENGLISH, GERMAN),
        ("zh", CHINESE, "Ask Ilka"),
    ],
)
def test_a_foreign_passage_is_hidden_whole_and_a_foreign_text_is_refused(language, own, foreign):
    tagger = ScriptedTagger(language=language)
    assert hidden_by(tagger, f"{own} {own}\n\n{foreign}") == f"{own} {own}\n\n[FOREIGN 1]"
    (refusal,) = ModelProposer(tagger).propose([Document(f"{foreign} " * 8)])
    assert "it is mostly not in" in str(refusal)


def test_a_words_probability_is_the_sum_over_the_spans_that_hold_it():
    tagger, text = load(EXPORT), demo_texts("chinese")[0]
    sums = np.zeros(len(text))
    for entity in tagger.using(threshold=0.001)(text).entities:
        sums[entity.start : entity.end] += entity.confidence * (entity.label in ("LOC", "ORG"))
    (words,) = tagger.likely_words([text], ["LOC", "ORG"], 0)
    assert sums.max() > 0.5
    assert [word.probability for word in words] == pytest.approx(
        [sums[w.start] for w in words], abs=0.03
    )


def test_a_labelled_file_must_be_checked_and_hold_every_word(tmp_path):
    text = "The deposit was paid back in full to Ilka Berg. A hidden remark."
    row = {"text": text, "entities": [{"start": 37, "end": 46, "label": "PER"}]}
    checked = proposer_of(write_jsonl(tmp_path / "a.jsonl", [row]), {})
    shorter, longer = checked.propose([Document(text[:47]), Document(text + " By Jo.")])
    assert copy_of(text[:47], shorter) == "The deposit was paid back in full to [PER 1]."
    assert "no document with this text" in str(longer)
    guessed = proposer_of(write_jsonl(tmp_path / "b.jsonl", [row | {"model_labelled": "x"}]), {})
    assert "a model's best guesses" in str(guessed.propose([Document(text)])[0])
