import os
import subprocess
import sys
import time

import pytest

from ner_reasoning.files.sandbox import isolated
from ner_reasoning.files.source_file import Refusal


def test_a_librarys_error_becomes_a_refusal_whose_cause_quotes_nothing():
    with pytest.raises(Refusal) as caught:
        list(isolated(map, int, ["1", "Voskell"]))
    assert "Voskell" in caught.value.detail and "Voskell" not in caught.value.cause


def test_a_crash_or_a_print_spoils_no_later_job():
    with pytest.raises(Refusal, match="it is damaged, or needs over"):
        list(isolated(os._exit, 1))
    assert list(isolated(map, print, ["noise"])) == [None]


def test_a_killed_run_leaves_no_scratch_folder():
    program = (
        "import os; from ner_reasoning.files.sandbox import scratch_folder\n"
        "with scratch_folder() as folder: print(folder, flush=True); os.kill(os.getpid(), 9)"
    )
    folder = subprocess.check_output(["sh", "-c", '"$0" -c "$1"; true', sys.executable, program])
    deadline = time.monotonic() + 30
    while os.path.exists(folder.strip()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert folder.strip()
