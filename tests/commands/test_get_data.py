import gzip
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from ner_reasoning.corpus.public_corpora import PUBLIC
from tests.helpers import cli, write

CONTENT = "北京 I-LOC\r\nis O\n".encode()


@pytest.fixture
def get(tmp_path, monkeypatch):
    """`get-data wikigold` from a server on loopback, where it is a file of our own."""
    files = {"all": ("a/b.txt", hashlib.sha256(CONTENT).hexdigest())}
    monkeypatch.setitem(PUBLIC, "wikigold", PUBLIC["wikigold"]._replace(commit="c", files=files))
    monkeypatch.setenv("NER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield partial(cli, "get-data", "--mirror", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_a_corpus_is_downloaded_once_with_its_terms(tmp_path, get):
    served = write(tmp_path / "served/c/a/b.txt", CONTENT)
    assert "Balasuriya et al. 2009. Terms: CC BY 4.0" in get("wikigold").out
    assert gzip.decompress((tmp_path / "data/wikigold/all.txt.gz").read_bytes()) == CONTENT
    served.unlink()
    assert get("wikigold").status == 0


def test_a_missing_or_changed_file_saves_nothing(tmp_path, get):
    assert "404" in get("wikigold").err
    write(tmp_path / "served/c/a/b.txt", CONTENT + b"more O\n")
    assert "does not match the known hash" in get("wikigold").err
    assert not (tmp_path / "data").exists()


def test_a_users_own_file_is_left_alone(tmp_path, get):
    own = write(tmp_path / "data/wikigold/all.txt.gz", "mine")
    assert "not the published file" in get("wikigold").err
    assert own.read_text() == "mine"


def test_a_licensed_corpus_says_where_to_put_it(tmp_path, get):
    outcome = get("conll2003")
    assert outcome.status == 1 and f"in {tmp_path / 'data' / 'conll2003'} as train" in outcome.err
