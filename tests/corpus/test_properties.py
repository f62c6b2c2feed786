import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning import DataError, Document, read_documents
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.corpus.writing import column_lines, jsonl_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.names.word_lists import read_vectors
from ner_reasoning.text.document import Span
from tests.helpers import write

TOKENS = st.sampled_from(
    ["Li", "won", "北", "#", "#a=b", ",", '"', "O", "3", "😀", "B-52", "{", "["]
)


@st.composite
def documents(draw):
    """Tokens with spans that may touch and overlap."""
    sentences = draw(st.lists(st.lists(TOKENS, min_size=1, max_size=5), min_size=2, max_size=3))
    spans, before = [], 0
    for sentence in sentences:
        for start in draw(st.lists(st.integers(0, len(sentence) - 1), max_size=3)):
            end = draw(st.integers(start + 1, len(sentence)))
            spans.append(Span(before + start, before + end, draw(st.sampled_from(["X", "a-b"]))))
        before += len(sentence)
    return Document.from_tokens(sentences, spans)


def contents(corpus):
    """Tokens and entities, in terms that do not depend on the spaces between the tokens."""

    def count(text):
        return len("".join(text.split()))

    return [
        (d.tokens(), [(count(d.text[: e.start]), count(e.text), e.label) for e in d.entities])
        for d in corpus
    ]


@pytest.mark.parametrize("scheme", [*SCHEMES, "jsonl"])
@given(corpus=st.lists(documents(), min_size=1, max_size=3))
def test_spans_survive_every_scheme_and_format(tmp_path, scheme, corpus):
    lines = list(jsonl_lines(corpus) if scheme == "jsonl" else column_lines(corpus, scheme))
    write_file(tmp_path / "corpus.gz", lines)
    layers = lines[0].count("\t")
    options = {"tag_column": list(range(1, layers + 1))} if layers > 1 else {}
    assert contents(read_documents(tmp_path / "corpus.gz", **options)) == contents(corpus)


PIECES = [" ", "\t", "\n", "\n\n", ",", '"', "O", "B-X", "a", "1", "#", "-DOCSTART-", "tag", "sent"]
PIECES += ["{", "[", "]", "}", "T1", "\r", "0.5", ";", "\ufeff", "word", "doc"]
NEARLY_TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda p: "".join(p).encode())
KEYS = ["text", "tokens", "sentences", "entities", "label", "labels", "ner_tags", "tags", "data"]
KEYS += ["annotations", "result", "value", "start", "end", "answer", "spans", "type", "other"]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 2, 0.5, "", "a b", "a", "O", "B-X"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)
NEARLY_JSON = st.dictionaries(st.sampled_from(KEYS), VALUES).map(
    lambda record: json.dumps({"text": "a b", **record}).encode()
)
MARKS = st.sampled_from([b"", b"\x1f\x8b", b"\xff\xfe", b"\xef\xbb\xbf"])
BYTES = st.tuples(MARKS, st.binary()).map(b"".join) | NEARLY_TEXT | NEARLY_JSON


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl", "a.spacy", "a.ann"])
@settings(max_examples=250)
@given(content=BYTES, skip=st.booleans())
def test_any_bytes_give_sound_documents_or_our_own_error(tmp_path, name, content, skip):
    write(tmp_path / "a.txt", "a b")
    with contextlib.suppress(DataError):
        for document in read_documents(write(tmp_path / name, content), skip_bad_records=skip):
            assert all(document.text[e.start : e.end] == e.text != "" for e in document.entities)


@settings(max_examples=250)
@given(content=BYTES)
def test_any_bytes_give_finite_vectors_or_our_own_error(tmp_path, content):
    with contextlib.suppress(DataError):
        matrix, _ = read_vectors(write(tmp_path / "v.txt", content), {"a": 0}, 2)
        assert abs(matrix).sum() < float("inf")
