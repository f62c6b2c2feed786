"""What the tests share. torch and AllenNLP take ten seconds to import, so only the helpers that
need them import them, and the tests of the light code start at once.
"""

import contextlib
import functools
import io
import json
import logging
import sys
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ner_reasoning.commands.main import main

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "fixtures" / "demo"
INPUTS = ROOT / "fixtures" / "inputs"
# A released archive and its export, for a test that needs any model. The export needs no torch.
ARCHIVE = ROOT / "fixtures" / "archives" / "format2_exportable.tar.gz"
EXPORT = ROOT / "fixtures" / "exports" / "format1"
MAX_PIECES = 16  # of the tiny BERT


class Run(NamedTuple):
    folder: Path
    model: Any

    @property
    def archive(self):
        return self.folder / "model.tar.gz"

    @property
    def metrics(self):
        return json.loads((self.folder / "metrics.json").read_text())

    @property
    def log(self):
        return (self.folder / "out.log").read_text(encoding="utf-8")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@contextlib.contextmanager
def restored_logging():
    """AllenNLP's commands take over the root logger and the exception hook."""
    root = logging.getLogger()
    saved = root.handlers, root.level, sys.excepthook
    root.handlers = []
    try:
        yield
    finally:
        root.handlers, level, sys.excepthook = saved
        root.setLevel(level)


def config(path, **overrides):
    """A config as a dict. In an override's name, __ stands for a dot."""
    from allennlp.common import Params

    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    return Params.from_file(ROOT / path, json.dumps(overrides, default=str)).as_dict(quiet=True)


def tiny_config(language, **overrides):
    """As `config`, for one of fixtures/configs."""
    from allennlp.common.params import with_overrides

    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    plain = json.loads(json.dumps(overrides, default=str))
    return with_overrides(json.loads(_tiny_json(language)), plain)


@functools.cache
def _tiny_json(language):
    return json.dumps(config(f"fixtures/configs/{language}.jsonnet"))


def train(settings, folder, **arguments):
    from allennlp.commands.train import train_model
    from allennlp.common import Params

    import ner_reasoning.predictors  # noqa: F401 (It registers our parts.)

    with restored_logging():
        params = Params(json.loads(json.dumps(settings, default=str)))
        return Run(folder, train_model(params, folder, **arguments))


def load_predictor(archive, **arguments):
    from allennlp.predictors import Predictor

    from ner_reasoning.predictors.archive import open_archive

    return Predictor.from_archive(open_archive(archive), extra_args=arguments)


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    status = run_cli(arguments, out, err)
    return Outcome(status, out.getvalue(), err.getvalue())


def run_cli(arguments, out, err):
    with restored_logging(), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # A command may have asked for more.
    return status


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def write_jsonl(path, rows):
    return write(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def demo_texts(language, split="test"):
    return [row["text"] for row in read_jsonl(DEMO / language / f"{split}.jsonl")]


def named(document):
    return [(entity.text, entity.label) for entity in document.entities]


def assert_same_entities(left, right):
    """The same spans, with confidences within 1e-4, and some to compare."""
    left, right = ([e for document in side for e in document.entities] for side in (left, right))
    assert left
    assert [entity.span for entity in left] == [entity.span for entity in right]
    assert [e.confidence for e in left] == pytest.approx([e.confidence for e in right], abs=1e-4)


def assert_same_rows(left, right):
    """The same JSON, with numbers within 2e-4, since attention is rounded to 1e-4."""
    if isinstance(left, dict):
        assert list(left) == list(right)
        left, right = list(left.values()), list(right.values())
    if isinstance(left, list):
        for pair in zip(left, right, strict=True):
            assert_same_rows(*pair)
    else:
        assert left == (pytest.approx(right, abs=2e-4) if isinstance(right, float) else right), (
            left,
            right,
        )


def layout_of(lengths, pool_sizes=None, words=None):
    import torch

    from ner_reasoning.data.tensors import group_by_length
    from ner_reasoning.modules.layout import Layout

    remaining = iter(words or "w" * sum(lengths))
    sentences = [[next(remaining) for _ in range(length)] for length in lengths]
    pool_sizes = pool_sizes or [sum(lengths)]
    return Layout(sentences, group_by_length(lengths), pool_sizes, torch.device("cpu"))


def trained(module):
    return [parameter for parameter in module.parameters() if parameter.requires_grad]


def randomised(module):
    """In float64, with no weight left at zero."""
    import torch

    for parameter in trained(module):
        torch.nn.init.normal_(parameter, std=0.5)
    return module.double()


def assert_same_values_and_gradients(actual, expected, leaves):
    import torch

    torch.testing.assert_close(actual, expected)
    probe, leaves = torch.randn_like(actual), list(leaves)
    gradients = [
        torch.autograd.grad((side * probe).sum(), leaves, retain_graph=True)
        for side in (actual, expected)
    ]
    torch.testing.assert_close(*gradients)
    assert all(gradient.abs().sum() > 0 for gradient in gradients[0])


def command(*arguments):
    """`ner-reasoning` for a process of its own."""
    return [sys.executable, "-m", "ner_reasoning_launcher", *map(str, arguments)]


def spans_in(rows):
    return [[(e["start"], e["end"], e["label"]) for e in row["entities"]] for row in rows]


def texts_file(path, texts):
    return write_jsonl(path, [{"id": number, "text": text} for number, text in enumerate(texts)])
