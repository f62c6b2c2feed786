import pytest

import ner_reasoning
from tests.helpers import DEMO


@pytest.fixture(scope="package")
def frozen_fit(tmp_path_factory, tiny_roberta):
    """A run of the preset `balanced`, on the tiny encoder and the demo's dev."""
    folder, english = tmp_path_factory.mktemp("frozen") / "run", DEMO / "english"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ner_reasoning.fitting.trials.changes_to_try", lambda *_: [])
        ner_reasoning.fit(
            english / "dev.jsonl",
            folder,
            dev=english / "test.jsonl",
            encoder=tiny_roberta,
            epochs=30,
            device="cpu",
        )
    return folder


@pytest.fixture(scope="package")
def tuned_fit(tmp_path_factory, tiny_roberta):
    """The same with the preset `accurate`."""
    folder, english = tmp_path_factory.mktemp("tuned") / "run", DEMO / "english"
    settings = {"encoder": tiny_roberta, "preset": "accurate", "epochs": 20, "device": "cpu"}
    ner_reasoning.fit(english / "dev.jsonl", folder, dev=english / "test.jsonl", **settings)
    return folder
