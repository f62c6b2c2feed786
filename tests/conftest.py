"""The fixtures that folders share. Each imports torch or AllenNLP only when it is asked for."""

import gc
import importlib
import os
import shutil
import string
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import ner_reasoning
from tests.cue_task import NAMES, train_on_cues
from tests.helpers import DEMO, MAX_PIECES, demo_texts, read_jsonl, tiny_config, train, write_jsonl

ENGLISH = DEMO / "english"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # On import, allennlp-models downloads NLTK's punkt unless it finds a folder of that name.
    nltk_data = tempfile.TemporaryDirectory()
    config.add_cleanup(nltk_data.cleanup)
    Path(nltk_data.name, "tokenizers", "punkt").mkdir(parents=True)
    os.environ["NLTK_DATA"] = nltk_data.name
    # spaCy's thinc imports torch if it can, and no test needs it to.
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "torch", None)
        importlib.import_module("thinc.util")


def pytest_collection_finish():
    # Each full collection of garbage would walk all that torch and AllenNLP made on import.
    gc.freeze()


@pytest.fixture(autouse=True)
def on_the_cpu(request, monkeypatch):
    """AllenNLP trains on a GPU wherever it finds one, and `fit` names no device."""
    torch = sys.modules.get("torch")
    if torch and not request.node.get_closest_marker("any_device"):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)


@pytest.fixture(autouse=True)
def seeded():
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


@pytest.fixture(scope="session")
def english_run(tmp_path_factory):
    return train(tiny_config("english"), tmp_path_factory.mktemp("english"))


@pytest.fixture(scope="session")
def chinese_run(tmp_path_factory):
    return train(tiny_config("chinese"), tmp_path_factory.mktemp("chinese"))


@pytest.fixture(scope="session")
def english_tagger(english_run):
    return ner_reasoning.load(english_run.archive)


@pytest.fixture(scope="session")
def chinese_tagger(chinese_run):
    return ner_reasoning.load(chinese_run.archive)


@pytest.fixture(scope="session")
def exportable_run(tmp_path_factory):
    return train(tiny_config("exportable"), tmp_path_factory.mktemp("exportable"))


@pytest.fixture(scope="session")
def exported(tmp_path_factory, exportable_run):
    ner_reasoning.export(exportable_run.archive, folder := tmp_path_factory.mktemp("exported"))
    return folder


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder of a name, which `make` fills once for all of xdist's workers."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent

    def folder_of(name, make):
        folder, done = root / name, root / f"{name}.done"
        with FileLock(root / f"{name}.lock"):
            if not done.exists():
                folder.mkdir(exist_ok=True)
                make(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def demo_folder(made_once):
    """Gives the folder of a language's demo model, which is trained when first asked for."""
    from ner_reasoning.fitting.demo_models import demo_options
    from ner_reasoning.fitting.pipeline import fit_folder

    def folder_of(language):
        # The demo's whole schedule is slow, and only English tests need its accuracy.
        options = replace(demo_options(language), epochs=None if language == "english" else 4)
        return made_once(f"demo-{language}", partial(fit_folder, options))

    return folder_of


@pytest.fixture(scope="session")
def first_fit(made_once):
    """On 60 documents whose ORG nobody has labelled yet."""

    def make(folder):
        rows = read_jsonl(ENGLISH / "train.jsonl")[:60]
        rows = [{**r, "entities": [e for e in r["entities"] if e["label"] != "ORG"]} for r in rows]
        old = write_jsonl(folder / "old.jsonl", rows)
        ner_reasoning.fit(old, folder / "run", dev=ENGLISH / "dev.jsonl", encoder="none", epochs=15)

    return made_once("first", make)


def fit_with_no_trials(folder, more_rows=(), **settings):
    files = [ENGLISH / "dev.jsonl"]
    if more_rows:
        files.append(write_jsonl(folder / "more.jsonl", more_rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ner_reasoning.fitting.trials.other_margin", lambda *_: None)
        ner_reasoning.fit(
            files, folder / "run", dev=ENGLISH / "test.jsonl", device="cpu", **settings
        )


@pytest.fixture(scope="session")
def frozen_fit(made_once, tiny_roberta):
    """A run of the preset `balanced`, on the tiny encoder and the demo's dev."""
    make = partial(fit_with_no_trials, encoder=tiny_roberta, epochs=30)
    return made_once("frozen", make) / "run"


@pytest.fixture(scope="session")
def tuned_fit(made_once, tiny_roberta):
    """The same with the preset `accurate`."""
    make = partial(fit_with_no_trials, encoder=tiny_roberta, preset="accurate", epochs=20)
    return made_once("tuned", make) / "run"


@pytest.fixture(scope="session")
def fast_fit(made_once, tiny_roberta):
    """The same with `fast`. It knows more characters than the demo has, so their numbers differ."""
    rows = [{"text": "!#$ " * 50 + "Leeds", "entities": [[200, 205, "LOC"]]}]
    settings = {"encoder": tiny_roberta, "preset": "fast", "epochs": 20}
    return made_once("fast", partial(fit_with_no_trials, more_rows=rows, **settings)) / "run"


@pytest.fixture(scope="module")
def browser_page():
    playwright = pytest.importorskip("playwright.sync_api")
    # The headless shell does the same work in much less time.
    paths = map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])
    path = next(filter(None, paths), None)
    if not path and "CI" not in os.environ:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        is_root = os.geteuid() == 0
        yield driver.chromium.launch(executable_path=path, chromium_sandbox=not is_root).new_page()


@pytest.fixture
def tab(browser_page):
    """A file's tests share one tab, since a new one takes a second. No script may raise in it."""
    errors = []
    browser_page.set_viewport_size({"width": 1280, "height": 720})
    browser_page.on("pageerror", listener := lambda error: errors.append(error))
    yield browser_page
    browser_page.remove_listener("pageerror", listener)
    assert errors == []


@pytest.fixture(scope="session")
def cue_run(tmp_path_factory):
    decoder = {"type": "reasoning", "decoder": "crf", "reasoner": "typed"}
    return train_on_cues(tmp_path_factory.mktemp("cues"), NAMES, decoder, epochs=6)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A tiny BERT whose word pieces are single letters, so a sentence soon passes its limit."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    tokenizer = transformers.BertTokenizerFast(str(folder / "vocab.txt"), do_lower_case=False)
    tokenizer.save_pretrained(folder)
    shape = transformers.BertConfig(len(pieces), 16, 1, 2, 16, max_position_embeddings=MAX_PIECES)
    torch.manual_seed(0)
    transformers.BertModel(shape).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_roberta(made_once):
    """Three layers, with byte-level pieces learned from the demo's text."""
    return made_once("roberta", save_tiny_roberta)


def save_tiny_roberta(folder):
    import tokenizers
    import torch
    import transformers

    pieces = tokenizers.ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    texts = demo_texts("english", "train")
    pieces.train_from_iterator(texts, 2000, 1, show_progress=False, special_tokens=specials)
    tokenizer = transformers.RobertaTokenizerFast(*pieces.save_model(str(folder)))
    tokenizer.save_pretrained(folder)
    shape = transformers.RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=68,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    transformers.RobertaModel(shape).half().save_pretrained(folder)


@pytest.fixture(scope="session")
def classifier(tmp_path_factory, tiny_roberta):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("classifier")
    torch.manual_seed(0)
    names = dict(enumerate(["O", "B-MISC"]))
    kind = transformers.AutoModelForTokenClassification
    model = kind.from_pretrained(tiny_roberta, id2label=names)
    # The first feature decides, against its median, so that both tags are common.
    states = model.roberta(torch.arange(5, 65)[None]).last_hidden_state[0, :, 0]
    model.classifier.weight.data = torch.zeros(2, 32).index_put(
        (torch.tensor(1), torch.tensor(0)), torch.tensor(1.0)
    )
    model.classifier.bias.data = torch.tensor([states.median().item(), 0])
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(tiny_roberta).save_pretrained(folder)
    return folder
