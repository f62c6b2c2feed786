"""Downloads, through Hugging Face's own client, from a mock of its hub on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import safetensors.torch
import torch
import transformers
from torch.torch_version import TorchVersion

from ner_reasoning.data import hub, pretrained
from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.text.errors import DataError

NAME, COMMIT = "owner/tiny", "a" * 40

pytestmark = pytest.mark.skipif(
    not hasattr(huggingface_hub.constants, "HF_HUB_CACHE"), reason="redirects a later client"
)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        files = self.server.files
        listing = {"id": NAME, "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
        is_listing = self.path.startswith("/api/")
        body = json.dumps(listing).encode() if is_listing else files[self.path.split("/")[-1]]
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch, tiny_bert):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.paths, mock.files = [], {file.name: file.read_bytes() for file in tiny_bert.iterdir()}
        url, constants = f"http://127.0.0.1:{mock.server_port}", huggingface_hub.constants
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.file_download, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=mock.serve_forever, args=(0.005,), daemon=True).start()
        yield mock
        mock.shutdown()


def pickled(server, folder):
    torch.save(safetensors.torch.load(server.files.pop("model.safetensors")), folder / "weights")
    server.files["pytorch_model.bin"] = (folder / "weights").read_bytes()


def table(name):
    return load_pretrained(transformers.AutoModel, str(name)).get_input_embeddings().weight


@pytest.mark.parametrize("is_pickled", [False, True])
def test_a_model_that_is_there_makes_no_request(server, tmp_path, tiny_bert, capsys, is_pickled):
    if is_pickled:
        if torch.__version__ < "2.6":
            pytest.skip("this torch is given no pickle")
        pickled(server, tmp_path)
    assert table(NAME).equal(table(tiny_bert))
    assert f"Downloading {NAME}" in capsys.readouterr().err
    server.paths.clear()
    assert EncoderSpec.of(NAME) == EncoderSpec.of(str(tiny_bert))
    assert table(NAME).equal(table(tiny_bert)) and server.paths == []


def test_a_pinned_model_is_asked_for_by_its_revision_alone(server, monkeypatch):
    monkeypatch.setitem(hub.REVISIONS, NAME, COMMIT)
    hub.weights_folder(NAME)
    assert server.paths and all(COMMIT in path for path in server.paths)


def test_every_default_encoder_is_pinned():
    from ner_reasoning.text.languages import LANGUAGES, OTHER

    assert {each.encoder for each in (*LANGUAGES.values(), OTHER)} <= set(hub.REVISIONS)


def test_an_old_torch_gets_no_pickle_even_from_the_cache(server, tmp_path, monkeypatch):
    pickled(server, tmp_path)
    huggingface_hub.hf_hub_download(NAME, "pytorch_model.bin")
    monkeypatch.setattr(torch, "__version__", TorchVersion("2.5.1"))
    monkeypatch.setattr(torch, "load", pytest.fail)
    with pytest.raises(DataError, match=r"has no safetensors, and torch 2\.5\.1"):
        table(NAME)


def test_safetensors_are_read_for_a_transformers_that_cannot(tiny_bert, monkeypatch):
    expected = table(tiny_bert)
    monkeypatch.setattr(pretrained, "_READS_SAFETENSORS", False)
    assert table(tiny_bert).equal(expected)
