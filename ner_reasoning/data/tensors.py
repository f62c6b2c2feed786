"""Turns sentences into ordinary padded TextFieldTensors, in groups of similar length."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Optional

import numpy as np
import torch
from allennlp.data import TextFieldTensors, Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerMismatchedIndexer,
    SingleIdTokenIndexer,
    TokenCharactersIndexer,
)
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from allennlp.nn.util import batch_tensor_dicts

from ner_reasoning.data.boundary_indexer import BoundaryIndexer, SplitToken
from ner_reasoning.data.simplified_indexer import SimplifiedIdIndexer
from ner_reasoning.inference.decoding import arrays
from ner_reasoning.text.splitting.boundaries import APART
from ner_reasoning.text.splitting.gaps import SPACE

# One more group costs an LSTM so many padded tokens for each of its steps, and for the call.
_STEP_COST, _CALL_COST = 2, 48
_MAX_GROUP_TOKENS = 4096
# A GPU takes as long to be handed a call as to read thousands of tokens.
_GPU_CALL_COST, _GPU_MAX_GROUP_TOKENS = 4096, 32_768

Tensors = dict[str, torch.Tensor]


class SentenceGroup(NamedTuple):
    rows: torch.Tensor  # shape: (sentences,), their numbers among all the groups' sentences
    text: TextFieldTensors  # shape: (sentences, the longest one's tokens, ...)


def group_by_length(
    lengths: Sequence[int], step_cost: int = _STEP_COST, on_gpu: bool = False
) -> list[list[int]]:
    if on_gpu:
        return arrays.group_by_length(lengths, step_cost, _GPU_CALL_COST, _GPU_MAX_GROUP_TOKENS)
    return arrays.group_by_length(lengths, step_cost, _CALL_COST, _MAX_GROUP_TOKENS)


def index_sentences(
    sentences: Sequence[list[str]],
    indexers: dict[str, TokenIndexer],
    vocab: Vocabulary,
    boundaries: Optional[Sequence[list[int]]] = None,
    gaps: Optional[Sequence[list[int]]] = None,
    on_gpu: bool = False,
) -> list[SentenceGroup]:
    boundaries = boundaries or [[APART] * len(words) for words in sentences]
    gaps = gaps or [[SPACE] * len(words) for words in sentences]
    # Beside a transformer's work on the padding, an LSTM's steps cost nothing.
    is_dear = any(isinstance(i, PretrainedTransformerMismatchedIndexer) for i in indexers.values())
    groups = group_by_length(list(map(len, sentences)), 0 if is_dear else _STEP_COST, on_gpu)
    grouped = [[sentences[row] for row in rows] for rows in groups]
    grouped_boundaries = [[boundaries[row] for row in rows] for rows in groups]

    def tokens_of(row: int) -> list[Token]:
        return list(map(SplitToken, sentences[row], boundaries[row], gaps[row]))

    def by_group(indexer: TokenIndexer) -> list[Tensors]:
        if isinstance(indexer, BoundaryIndexer):  # A Token for each word would cost more.
            return [
                {"boundaries": pad_rows(rows, len(rows), len(rows[0]))}
                for rows in grouped_boundaries
            ]
        if _ignores_context(indexer, vocab):
            return _by_distinct_word(indexer, grouped, vocab)
        return [_batched(indexer, map(tokens_of, rows), vocab) for rows in groups]

    tensors = {name: by_group(indexer) for name, indexer in indexers.items()}
    return [
        SentenceGroup(torch.tensor(rows), {name: tensors[name][number] for name in indexers})
        for number, rows in enumerate(groups)
    ]


def pad_rows(rows: Sequence[Sequence[int]], height: int, width: int) -> torch.Tensor:
    table = np.zeros((height, width), dtype=np.int64)
    for padded, row in zip(table, rows, strict=False):
        padded[: len(row)] = row
    return torch.from_numpy(table)


def by_sentence(indexer: TokenIndexer, sentences: list[list[str]], vocab: Vocabulary) -> Tensors:
    """Gives what a batch of TextFields would give."""
    return _batched(indexer, (list(map(Token, words)) for words in sentences), vocab)


def _batched(indexer: TokenIndexer, sentences: Iterable[list[Token]], vocab: Vocabulary) -> Tensors:
    indexed = [_index(indexer, tokens, vocab) for tokens in sentences]
    lengths = [indexer.get_padding_lengths(sentence) for sentence in indexed]
    longest = {key: max(length[key] for length in lengths) for key in lengths[0]}
    return batch_tensor_dicts([indexer.as_padded_tensor_dict(s, longest) for s in indexed])


def _index(indexer: TokenIndexer, tokens: list[Token], vocab: Vocabulary) -> IndexedTokenList:
    indexed = indexer.tokens_to_indices(tokens, vocab)
    if (-1, -1) not in indexed.get("offsets", ()):
        return indexed
    # A transformer has no word piece for U+FFFD and the like, and a sentence of them crashes it.
    pairs = zip(tokens, indexed["offsets"], strict=True)
    return indexer.tokens_to_indices([Token("_") if at[0] < 0 else t for t, at in pairs], vocab)


def _ignores_context(indexer: TokenIndexer, vocab: Vocabulary) -> bool:
    """Says whether the indexer gives one row a word, the same wherever the word stands."""
    if type(indexer) not in (SingleIdTokenIndexer, SimplifiedIdIndexer, TokenCharactersIndexer):
        return False
    empty = indexer.tokens_to_indices([], vocab)
    return not any(indexer.get_padding_lengths(empty)[key] for key in empty)


def _by_distinct_word(
    indexer: TokenIndexer, groups: list[list[list[str]]], vocab: Vocabulary
) -> list[Tensors]:
    """Indexes each distinct word once, and gathers the rows. Word 0 is the padding."""
    numbers: dict[str, int] = {}
    grids = []
    for group in groups:
        grids.append(np.zeros((len(group), len(group[0])), dtype=np.int64))
        for row, sentence in zip(grids[-1], group, strict=True):
            row[: len(sentence)] = [numbers.setdefault(w, len(numbers) + 1) for w in sentence]
    words = list(numbers)
    ((key, table),) = (
        _spell(indexer, words, vocab) or by_sentence(indexer, [words], vocab)
    ).items()
    table = torch.cat([torch.zeros_like(table[0, :1]), table[0]])  # shape: (words + 1, ...)
    return [{key: table[torch.from_numpy(grid)]} for grid in grids]


def _spell(indexer: TokenIndexer, words: list[str], vocab: Vocabulary) -> Optional[Tensors]:
    """Gives what a `characters` indexer would, by asking it once for each distinct character.

    None if it is another indexer, or does not give one id a character.
    """
    if not isinstance(indexer, TokenCharactersIndexer):
        return None
    codes = np.frombuffer("".join(words).encode("utf-32-le"), dtype=np.uint32)
    alphabet, letters = np.unique(codes, return_inverse=True)
    ((key, table),) = by_sentence(indexer, [list(map(chr, alphabet))], vocab).items()
    if table[0, :, 1:].any():
        return None
    lengths = np.array([len(word) for word in words])
    spelled = np.zeros((len(words), max(lengths.max(), table.size(2))), dtype=np.int64)
    spelled[np.arange(spelled.shape[1]) < lengths[:, None]] = table[0, :, 0].numpy()[letters]
    return {key: torch.from_numpy(spelled)[None]}
