"""Character and word vectors, distilled from a Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from tqdm import tqdm

from ner_reasoning.corpus.errors import DataError

_BATCH_WORDS = 256
_LENGTH = 3.0


def character_vectors(tokenizer: Any, encoder: Any) -> tuple[list[str], np.ndarray]:
    """The single characters of the vocabulary, and their rows of the embedding table."""
    ids = {
        piece: i
        for piece, i in sorted(tokenizer.get_vocab().items())
        if len(piece.strip()) == len(piece) == 1
    }
    return list(ids), encoder.get_input_embeddings().weight.detach()[list(ids.values())].numpy()


@torch.no_grad()
def word_vectors(tokenizer: Any, encoder: Any, words: Sequence[str], layer: int) -> np.ndarray:
    """For each word, the mean of a layer over its pieces, with the word standing alone."""
    order = sorted(range(len(words)), key=lambda index: len(words[index]))  # for little padding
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
    """The first principal components, with each vector scaled to one length."""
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
