import shlex
import sys

from ner_reasoning import installing as setup
from tests.helpers import cli, write


def test_with_no_pip_the_advice_names_this_python(monkeypatch):
    monkeypatch.setattr(setup, "find_spec", lambda name: None)
    outcome = cli("setup")
    assert outcome.status == 1
    assert f"uv pip install --python {shlex.quote(sys.executable)} --no-deps" in outcome.err


def test_an_allennlp_that_cannot_be_imported_is_no_success(tmp_path, monkeypatch):
    write(tmp_path / "allennlp.py", "raise RuntimeError('torchvision is of another build')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    outcome = cli("setup")
    assert outcome.status == 1 and "torchvision is of another build" in outcome.err
