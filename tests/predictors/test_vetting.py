"""An archive gets registered parts and tensors, and nothing else."""

import json
import os
import tarfile

import pytest
import torch

from ner_reasoning import DataError, load
from tests.helpers import ARCHIVE, DEMO, cli, write

EMBEDDERS = "model.text_field_embedder.token_embedders"
TEXTS = DEMO / "chinese" / "input.jsonl"
PART = """
from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
open("imported", "w").close()
class Encoder(FusedBiLstm): pass
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ner_reasoning.registration._included", [])
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall("model")
    return tmp_path / "model"


def change(model, path, value):
    config = place = json.loads((model / "config.json").read_bytes())
    *parents, key = path.split(".")
    for parent in parents:
        place = place[parent]
    place[key] = value
    write(model / "config.json", json.dumps(config))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("model.encoder", {"type": "os.mkdir", "path": "made"}, "names os.mkdir"),
        ("dataset_reader", {"type": "os.mkdir", "path": "made"}, "names os.mkdir"),
        ("model.decoder.decoder", "os.getcwd", "names os.getcwd"),
        (f"{EMBEDDERS}.lexicon_file", "os.getcwd", "names os.getcwd"),
        ("model.encoder", {"type": "compose", "encoders": ["os.getcwd"]}, "names os.getcwd"),
        ("model.encoder", {"type": "compose", "encoders": {"os.getcwd": 1}}, "names os.getcwd"),
        ("vocabulary.type", "os.getcwd", "names os.getcwd"),
        ("validation_data_loader.type", "os.getcwd", "names os.getcwd"),
        ("model", {"type": "from_archive", "archive_file": "other"}, "`archive_file`"),
        ("model.encoder", {"_pretrained": {"archive_file": "other"}}, "`_pretrained`"),
        (
            f"{EMBEDDERS}.more",
            {"type": "elmo_token_embedder", "options_file": "other", "weight_file": "other"},
            "`options_file`",
        ),
        (
            "dataset_reader.token_indexers.more",
            {
                "type": "pretrained_transformer",
                "model_name": ".",
                "tokenizer_kwargs": {"trust_remote_code": True},
            },
            "`tokenizer_kwargs`",
        ),
    ],
)
def test_a_config_runs_no_code_and_reads_no_other_file(model, path, value, cause):
    change(model, path, value)
    with pytest.raises(DataError, match=cause):
        load(model)
    for command in ("tag", "predict", "evaluate"):
        assert cause in cli(command, model, TEXTS).err
    assert not os.path.exists("made")


class NoTensor:
    def __reduce__(self):
        return os.mkdir, ("made",)


def test_weights_are_tensors_even_where_torch_would_unpickle_anything(model, monkeypatch):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    for is_zip, cause in [(True, "more than tensors: posix mkdir"), (False, "not in the format")]:
        torch.save({"a": NoTensor()}, model / "weights.th", _use_new_zipfile_serialization=is_zip)
        with pytest.raises(DataError, match=cause):
            load(model)
    assert not os.path.exists("made")


def test_other_code_comes_only_when_it_is_included(model, tmp_path, monkeypatch):
    write(tmp_path / "vetted_parts" / "__init__.py", PART)
    write(tmp_path / ".allennlp_plugins", "vetted_parts")
    monkeypatch.syspath_prepend(tmp_path)
    expected = cli("tag", model, TEXTS).out
    assert cli("predict", model, TEXTS).status == 0

    change(model, "model.encoder.type", "vetted_parts.Encoder")
    assert "--include-package" in cli("tag", model, TEXTS).err
    assert not os.path.exists("imported")
    assert cli("tag", model, TEXTS, "--include-package", "vetted_parts").out == expected != ""


def test_an_included_package_gives_parts_and_not_any_function(model):
    change(model, "model.encoder", {"type": "ner_reasoning.files.saving.write_file"})
    with pytest.raises(DataError, match="no Seq2SeqEncoder"):
        load(model, include_package="ner_reasoning")
