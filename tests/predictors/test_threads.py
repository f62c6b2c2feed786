import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ner_reasoning import load
from tests.helpers import demo_texts


@pytest.fixture
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("explain", [False, True])
def test_threads_share_a_model_with_a_policy(chinese_run, frequent_switches, explain):
    tagger, texts = load(chinese_run.archive, explain=explain), demo_texts("chinese")
    alone = [tagger(text).to_json() for text in texts]
    with ThreadPoolExecutor(4) as pool:
        together = [document.to_json() for document in pool.map(tagger, texts * 3)]
    assert together == alone * 3
    assert any(row["entities"] for row in alone)
    assert all(row.get("lexicon") for row in alone) == explain


def test_explaining_takes_one_forward_pass(chinese_run):
    tagger, calls = load(chinese_run.archive, explain=True), []
    tagger.backend.model.decoders[0].register_forward_hook(lambda *_: calls.append(1))
    assert tagger(demo_texts("chinese")[0]).to_json()["lexicon"]
    assert calls == [1]
