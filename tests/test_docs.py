"""The `console` and `python` blocks of the README and docs/, run in order as a reader would.

Each page starts in a new folder. In a `console` block, a line that starts with `$ ` is run, and the
others are its output. A `bash` block installs, serves, or needs a licensed corpus or a cluster, so
only its flags are checked.
"""

import hashlib
import importlib
import json
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
from functools import partial
from itertools import pairwise

import pytest
from allennlp.common import Registrable

import ner_reasoning
from ner_reasoning.commands.main import make_parser
from ner_reasoning.corpus import downloading as get_data
from ner_reasoning.corpus.catalogue import PUBLIC
from tests.helpers import ARCHIVE, DEMO, EXPORT, ROOT, cli, tiny_config, train

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAMS = ("ner-reasoning", "allennlp")
OUTPUT_FLAGS = ("-o", "-s", "--output", "--output-file")
# Other tests show that models learn. Here each trains only for long enough to find something.
EPOCHS = 2
SHORTER = {
    "fit": ["--epochs", EPOCHS],
    "train": ["--overrides", json.dumps({"trainer.num_epochs": EPOCHS})],
}


def blocks(page, *kinds):
    """The kind and the text of each fenced block, in order."""
    pattern = rf"^```({'|'.join(kinds)})\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S)


def lines(block, prompt=""):
    joined = block.replace("\\\n", "").splitlines()
    return [line.removeprefix(prompt) for line in joined if line.startswith(prompt)]


def run_line(line, folder):
    program, *arguments = shlex.split(line, comments=True)
    if program not in PROGRAMS:
        subprocess.run(line, shell=True, check=True, stdout=subprocess.DEVNULL)
        return
    outcome = cli(*arguments, *SHORTER.get(arguments[0], []))
    assert outcome.status == 0, f"{line}: {outcome.err}"
    for flag, name in pairwise(arguments):
        assert flag not in OUTPUT_FLAGS or (folder / name).stat().st_size, line


def run_page(page, folder):
    # A page that does not train the reader's own model takes it for given.
    if not re.search(r"-[os] runs/mine\b", page.read_text(encoding="utf-8")):
        (folder / "runs" / "mine").mkdir(parents=True)
        shutil.copy(ARCHIVE, folder / "runs" / "mine" / "model.tar.gz")
    names = {"__name__": "example"}
    for kind, block in blocks(page, "console", "python"):
        # The ready models need their real encoders, so a small model tags in their place.
        block = re.sub(r'(tag |redact |redact\(")base-(en|zh)', rf"\1{EXPORT}", block)
        if kind == "console":
            assert block.startswith("$ ")
            for line in lines(block, "$ "):
                run_line(line, folder)
        elif "import ray" not in block:  # tests/integrations has its twin, on a real cluster.
            exec(block, names)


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
    monkeypatch.setattr(ner_reasoning, "fit", partial(ner_reasoning.fit, epochs=EPOCHS))
    # The shipped base does not fit the small encoder that stands in for its own.
    monkeypatch.setattr("ner_reasoning.fitting.pipeline.find_base", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return tmp_path


GUIDE_TO_PARTS = next(page for page in PAGES if "class LabelShares" in page.read_text("utf-8"))
WITH_EXAMPLES = [p for p in PAGES if blocks(p, "console", "python") and p != GUIDE_TO_PARTS]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, checkout):
    run_page(page, checkout)


def test_the_parts_that_the_guide_writes_can_be_trained(checkout):
    run_page(GUIDE_TO_PARTS, checkout)
    decoder = {"type": "reasoning", "decoder": "single_tokens", "reasoner": "label_shares"}
    settings = tiny_config("english", model__decoder=decoder)
    assert train(settings, checkout / "parts").metrics["validation_f1-measure-pass2"] > 0.3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_other_commands_parse_and_links_lead_somewhere(page):
    for _, block in blocks(page, "bash"):
        for line in lines(block):
            if line.partition(" ")[0] in PROGRAMS:
                _, *arguments = shlex.split(line, comments=True)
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
