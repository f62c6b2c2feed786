import json
import re

import _jsonnet
import pytest

from experiments.pools import Mention, scorers
from ner_reasoning import Document
from ner_reasoning.text.document import Span
from tests.helpers import ROOT

STEPS = ROOT / "experiments" / "pools.jsonnet"
TABLE = STEPS.read_text(encoding="utf-8").partition("local steps = {")[2]


@pytest.mark.parametrize("step", re.findall(r"^  (\w+):", TABLE, re.M))
def test_a_trial_never_sees_the_test_set(step):
    variables = {"STEP": step, "NER_DATA": "data"}
    config = json.loads(_jsonnet.evaluate_file(str(STEPS), ext_vars=variables))
    assert "test_data_path" not in config and not config["evaluate_on_test"]


def test_a_pool_is_scored_on_the_unseen_names_that_recur():
    seen, document = Document("Oslo"), Document("Ann ANN Oslo Oslo Bob")
    seen.add_entities([Span(0, 4, "LOC")])
    spans = [Span(0, 3, "PER"), Span(4, 7, "PER"), Span(8, 12, "LOC"), Span(13, 17, "LOC")]
    document.add_entities([*spans, Span(18, 21, "PER")])
    found = {Mention(0, span) for span in spans[1:]}
    every, recurring = (s.f1([found])[0] for s in scorers([document], [seen]).values())
    assert (every, recurring) == pytest.approx((200 * 3 / 8, 200 * 1 / 3))
