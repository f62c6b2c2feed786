import numpy as np
import pytest
import torch
import transformers

from ner_reasoning.names.word_lists import read_entries
from tests.helpers import cli, write

WORDS = ["Oslo", "a", "New York", "Tao", "Apollo 11", "zz"]


def expected_products(vectors, dim):
    """The dot products after PCA and scaling, which no choice of signs changes."""
    centred = vectors - vectors.mean(0)
    reduced = centred @ np.linalg.svd(centred)[2][:dim].T
    reduced *= 3 / np.linalg.norm(reduced, axis=1, keepdims=True)
    return reduced @ reduced.T


def read(path):
    entries = list(read_entries(path))
    vectors = np.array([entry.numbers for entry in entries], dtype=float)
    return [entry.word for entry in entries], vectors @ vectors.T


@torch.no_grad()
def test_vectors_equal_those_of_each_word_alone(tmp_path, tiny_bert):
    words = write(tmp_path / "words.txt", "\n".join([*WORDS, "Tao"]))
    arguments = ["build-vectors", words, "-o", tmp_path, "--model", tiny_bert, "--layer", 1]
    arguments += ["--character-dim", 4, "--word-dim", 3]
    assert "6 words of width 16 cannot be reduced to 9" in cli(*arguments, "--word-dim", 9).err
    assert cli(*arguments).status == 0

    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    bert = transformers.AutoModel.from_pretrained(tiny_bert).eval()
    alone = [bert(**tokenizer(word, return_tensors="pt"))[0][0, 1:-1].mean(0) for word in WORDS]
    found, products = read(tmp_path / "zh_words.3d.txt.gz")
    assert found == WORDS
    assert products == pytest.approx(expected_products(torch.stack(alone).numpy(), 3), abs=0.02)
    found, products = read(tmp_path / "zh_chars.4d.txt.gz")
    rows = bert.get_input_embeddings().weight[tokenizer.convert_tokens_to_ids(found)]
    assert len(found) == 94
    assert products == pytest.approx(expected_products(rows.numpy(), 4), abs=0.02)
    write(tmp_path / "words.txt", "other\nwords\n")  # Their vectors would be of another space.
    assert "--force" in cli(*arguments).err
