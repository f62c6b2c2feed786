"""The README and docs/. Each page's examples are followed in a new folder.

A `bash` block installs, or needs a licensed corpus, a cluster or the reader's own files, so only
its flags are checked. With REWRITE_DOCS=1, an output that differs is replaced by the real one.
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

import pytest
from allennlp.common import Registrable

import ner_reasoning
from ner_reasoning.commands.main import make_parser
from ner_reasoning.corpus import downloading as get_data
from ner_reasoning.corpus.public_corpora import PUBLIC
from tests.following import EPOCHS, LARGE_MODELS, PROGRAMS, Step, blocks, follow, rewrite
from tests.helpers import ARCHIVE, DEMO, ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


@pytest.fixture
def checkout(tmp_path, monkeypatch, tiny_roberta):
    """A folder like the checkout, where wikigold and the models are small ones of our own."""
    (tmp_path / "FacebookAI").mkdir()
    (tmp_path / "FacebookAI" / "roberta-base").symlink_to(tiny_roberta)
    for name in ("fixtures", "training_config"):
        (tmp_path / name).symlink_to(ROOT / name)
    documents = ner_reasoning.convert(DEMO / "english" / "[td]*.jsonl", tmp_path / "demo.txt")
    assert len(documents) == 140  # The guides take their first 130 and their last 30.
    content = (tmp_path / "demo.txt").read_bytes()
    files = {"all": ("", hashlib.sha256(content).hexdigest())}
    monkeypatch.setitem(PUBLIC, "wikigold", PUBLIC["wikigold"]._replace(files=files))
    monkeypatch.setattr(get_data, "_download", lambda url, checksum: content)
    monkeypatch.delenv("NER_DATA", raising=False)
    monkeypatch.setattr(ner_reasoning, "fit", partial(ner_reasoning.fit, epochs=EPOCHS))
    # The shipped base does not fit the small encoder that stands in for its own.
    monkeypatch.setattr("ner_reasoning.fitting.pipeline.default_base", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return tmp_path


GUIDES = [DOCS / name for name in ("training.md", "shipping.md", "loop.md", "composing.md")]
OTHERS = [
    page
    for page in PAGES
    if page not in GUIDES and {"console", "python"} & {kind for kind, _, _ in blocks(page)}
]


@pytest.mark.parametrize("page", OTHERS, ids=lambda page: page.name)
def test_a_pages_examples_print_what_it_shows(page, checkout):
    # A page that does not train the reader's own model takes it for given.
    if not re.search(r"-[os] runs/mine\b", page.read_text(encoding="utf-8")):
        (checkout / "runs" / "mine").mkdir(parents=True)
        shutil.copy(ARCHIVE, checkout / "runs" / "mine" / "model.tar.gz")
    for step in follow(page):
        # The page shows what a real model prints where these tests have a stand-in.
        if re.search(f"runs/|{LARGE_MODELS}", step.block) or step.is_as_shown():
            continue
        if "REWRITE_DOCS" in os.environ:
            rewrite(page, step)
        else:
            assert step.printed == step.shown, step.typed


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("", True),
        ('2 names\n"confidence": 1.0\nDone.\n', True),
        ("2 names\n...\n", True),
        ("...\nDone.\n", True),
        ("2 names\n", False),
        ("3 names\n...\n", False),
        ("...\nnames\n...\n", False),
    ],
)
def test_an_output_may_differ_only_in_confidences_and_where_it_is_left_out(shown, expected):
    printed = '2 names\n"confidence": 0.9731\nDone.\n'
    assert Step("", "", shown, printed).is_as_shown() == expected


def test_the_guide_to_training(checkout):
    follow(DOCS / "training.md")
    assert len(ner_reasoning.read_documents("tagged.jsonl")) == 30


def test_the_guide_to_shipping(checkout):
    follow(DOCS / "training.md")  # The guide goes on from this one.
    follow(DOCS / "shipping.md")
    assert ner_reasoning.load("shipped-small").labels == ["LOC", "ORG", "PER"]


def test_the_guide_to_the_loop(checkout):
    follow(DOCS / "loop.md")
    learned = ner_reasoning.read_documents("runs/second.private/data/train.jsonl")
    assert len(learned) == 10 + 60 and not any(document.model_labelled for document in learned)


def test_the_guide_to_composing(checkout):
    follow(DOCS / "composing.md")
    metrics = json.loads((checkout / "runs" / "my_parts" / "metrics.json").read_bytes())
    assert metrics["validation_f1-measure-pass2"] > 0.5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_other_commands_parse_and_links_lead_somewhere(page):
    for kind, _, block in blocks(page):
        for line in block.replace("\\\n", "").splitlines() if kind == "bash" else []:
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
