"""The `console` and `python` blocks of the README and docs/, run as a reader would run them.

A `bash` block installs, needs a licensed corpus or needs a cluster, so only its flags are checked.
"""

import hashlib
import importlib
import os
import pkgutil
import re
import shlex
import subprocess

import pytest
from allennlp.common import Registrable

import ner_reasoning
from ner_reasoning.commands.main import make_parser
from ner_reasoning.corpus import downloading as get_data
from ner_reasoning.corpus.catalogue import PUBLIC
from tests.helpers import DEMO, ROOT, cli, read_jsonl, tiny_config, train

# Later pages use the model that commands.md trains.
PAGES = [ROOT / "docs" / "commands.md", ROOT / "README.md"]
PAGES += sorted(set((ROOT / "docs").glob("*.md")) - set(PAGES))


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page, kind):
    lines = "".join(blocks(page, kind)).replace("\\\n", "").splitlines()
    words = (shlex.split(line.removeprefix("$ "), comments=True) for line in lines)
    return [own[1:] for own in words if own[:1] in (["ner-reasoning"], ["allennlp"])]


@pytest.fixture
def checkout(tmp_path, monkeypatch, tiny_roberta, classifier):
    """A folder like the checkout, where wikigold and the models are small ones of our own."""
    for name, model in (
        ("FacebookAI/roberta-base", tiny_roberta),
        ("dslim/bert-base-NER", classifier),
    ):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).symlink_to(model)
    for name in ("fixtures", "training_config"):
        (tmp_path / name).symlink_to(ROOT / name)
    content = (DEMO / "english" / "four_columns.txt").read_bytes()
    files = {"all": ("", hashlib.sha256(content).hexdigest())}
    monkeypatch.setitem(PUBLIC, "wikigold", PUBLIC["wikigold"]._replace(files=files))
    monkeypatch.setattr(get_data, "_download", lambda url, checksum: content)
    monkeypatch.delenv("NER_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_example_runs(checkout):
    ran = 0
    for page in PAGES:
        for arguments in commands(page, "console"):
            outcome = cli(*arguments)
            assert outcome.status == 0, f"{page.name}: {arguments}: {outcome.err}"
            ran += 1
        for block in blocks(page, "python"):
            if "import ray" not in block:  # tests/integrations has its twin, on a real cluster
                exec(block, {"__name__": "example"})
    assert ran >= 15
    assert any(row["entities"] for row in read_jsonl(checkout / "predicted.jsonl"))

    own = {"type": "reasoning", "decoder": "single_tokens", "reasoner": "label_shares"}
    run = train(tiny_config("english", model__decoder=own), checkout / "own")
    assert run.metrics["validation_f1-measure-pass2"] > 0.3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_other_commands_parse_and_links_lead_somewhere(page):
    for arguments in commands(page, "bash"):
        make_parser(arguments[0]).parse_args(arguments)
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_registered_name_is_documented():
    for module in pkgutil.walk_packages(ner_reasoning.__path__, "ner_reasoning."):
        importlib.import_module(module.name)
    names = {
        name
        for registry in Registrable._registry.values()
        for name, (subclass, _) in registry.items()
        if subclass.__module__.startswith("ner_reasoning.")
    }
    page = (ROOT / "docs" / "components.md").read_text(encoding="utf-8")
    assert len(names) >= 24
    assert [name for name in names if f"`{name}`" not in page] == []


def test_make_says_how_to_get_a_supported_python(tmp_path):
    arguments = ["make", "demo", f"VENV={tmp_path / 'venv'}", "PYTHON=false"]
    environment = {**os.environ, "MAKEFLAGS": ""}
    made = subprocess.run(arguments, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert made.returncode and "needs Python 3.10, 3.11 or 3.12" in made.stdout
