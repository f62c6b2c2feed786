"""Distils character and word vectors from a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from sklearn.decomposition import PCA
from tqdm import tqdm
from transformers import AutoModel

from ner_reasoning.data.pretrained import load_config, load_pretrained, load_tokenizer
from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.names.word_lists import read_entries
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.wording import counted

_BATCH_WORDS = 256
_LENGTH = 3.0


def build_vectors(
    words: PathOrStr,
    output: PathOrStr,
    *,
    model: str,
    layer: int,
    character_dim: int,
    word_dim: int,
    prefix: str,
    encoding: Optional[str] = None,
    force: bool = False,
) -> dict[Path, int]:
    """Writes the two files into the folder `output`. Returns how many vectors each has."""
    character_file = Path(output, f"{prefix}_chars.{character_dim}d.txt.gz")
    word_file = Path(output, f"{prefix}_words.{word_dim}d.txt.gz")
    check_output(character_file, [words], force)
    check_output(word_file, [words], force)
    listed = list(dict.fromkeys(e.word for e in read_entries(words, encoding) if e.word))
    tokenizer, encoder = _first_layers(model, layer)
    characters, table = character_vectors(tokenizer, encoder)
    table = reduce(table, character_dim, "characters")
    vectors = reduce(word_vectors(tokenizer, encoder, listed, layer), word_dim, "words")
    write_file(character_file, vector_lines(characters, table))
    write_file(word_file, vector_lines(listed, vectors))
    return {character_file: len(characters), word_file: len(listed)}


def _first_layers(model: str, layer: int) -> tuple[Any, Any]:
    """Loads the model's tokenizer, and its encoder up to the layer."""
    config = load_config(model)
    if layer > (depth := config.num_hidden_layers):
        raise DataError(f"{model} has {counted(depth, 'layer')}, so there is no --layer {layer}")
    config.num_hidden_layers = layer
    return load_tokenizer(model), load_pretrained(AutoModel, model, config=config).eval()


def character_vectors(tokenizer: Any, encoder: Any) -> tuple[list[str], np.ndarray]:
    """Gives the single characters of the vocabulary, and their rows of the embedding table."""
    ids = {
        piece: i
        for piece, i in sorted(tokenizer.get_vocab().items())
        if len(piece.strip()) == len(piece) == 1
    }
    return list(ids), encoder.get_input_embeddings().weight.detach()[list(ids.values())].numpy()


@torch.no_grad()
def word_vectors(tokenizer: Any, encoder: Any, words: Sequence[str], layer: int) -> np.ndarray:
    """Gives the mean of a layer over each word's pieces, with the word standing alone."""
    order = sorted(range(len(words)), key=lambda index: len(words[index]))  # It saves padding.
    vectors = np.empty((len(words), encoder.config.hidden_size), dtype=np.float32)
    for start in tqdm(range(0, len(words), _BATCH_WORDS), unit="batch", disable=None):
        rows = order[start : start + _BATCH_WORDS]
        inputs = tokenizer(
            [words[row] for row in rows],
            padding=True,
            truncation=True,
            return_special_tokens_mask=True,
            return_tensors="pt",
        )
        is_piece = 1 - inputs.pop("special_tokens_mask")[:, :, None]  # shape: (words, pieces, 1)
        states = encoder(**inputs, output_hidden_states=True).hidden_states[layer]
        vectors[rows] = ((states * is_piece).sum(1) / is_piece.sum(1).clamp(min=1)).numpy()
    return vectors


def reduce(vectors: np.ndarray, dim: int, kind: str) -> np.ndarray:
    """Gives the first principal components, with each vector scaled to one length."""
    if dim > min(vectors.shape):
        raise DataError(
            f"{len(vectors)} {kind} of width {vectors.shape[1]} cannot be reduced to {dim}"
        )
    reduced = PCA(dim, random_state=0).fit_transform(vectors)
    return _LENGTH * reduced / np.linalg.norm(reduced, axis=1, keepdims=True).clip(min=1e-12)


def vector_lines(words: Sequence[str], vectors: np.ndarray) -> Iterator[str]:
    for word, vector in zip(words, vectors, strict=True):
        # After a word with a space in it, a tab shows where the numbers begin.
        yield word + ("\t" if " " in word else " ") + " ".join(f"{x:.3f}" for x in vector) + "\n"
