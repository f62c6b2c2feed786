import json
import re

import _jsonnet
import pytest

from tests.helpers import ROOT

TRIALS = ROOT / "experiments" / "trials.jsonnet"
TABLE = TRIALS.read_text(encoding="utf-8").partition("local trials = {")[2]


@pytest.mark.parametrize("trial", re.findall(r"^  (\w+):", TABLE, re.M))
def test_a_trial_never_sees_the_test_set(trial):
    variables = {"TRIAL": trial, "EXTRA": "13", "NER_DATA": "data"}
    config = json.loads(_jsonnet.evaluate_file(str(TRIALS), ext_vars=variables))
    assert "test_data_path" not in config and not config["evaluate_on_test"]
