"""Runs the embedders with their indexers, from Tokens to an array of the shape (tokens, dim)."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ner_reasoning.inference.decoding.arrays import numbered, reduce_runs, runs
from ner_reasoning.inference.decoding.piece_cutter import PieceCutter
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.names.name_list import Name, NameList
from ner_reasoning.names.word_forms import WordForms

UNKNOWN = 1  # 0 is the padding.


class Input:
    """Does in NumPy what an embedder and its indexer do. A subclass gives the `name` under which it
    is saved, and exporter/embedders.py says which torch classes it stands for.
    """

    by_name: ClassVar[dict[str, Any]] = {}
    name: ClassVar[str]

    def __init_subclass__(cls, name: str) -> None:
        cls.name = name
        cls.by_name[name] = cls


class Linear(NamedTuple):
    weight: np.ndarray  # shape: (from, to)
    bias: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return rows @ self.weight + self.bias


class WordTable(Input, name="word_table"):
    def __init__(self, words: Sequence[str], vectors: np.ndarray, forms: dict[str, Any]) -> None:
        self._ids = dict(zip(words, range(len(words)), strict=True))
        self._vectors = vectors
        self.forms = WordForms(**forms)

    def __call__(self, tokens: Tokens) -> np.ndarray:
        words, places = tokens.distinct
        ids = np.fromiter(map(self._ids.get, map(self.forms.fold, words), repeat(UNKNOWN)), int)
        return self._vectors[ids[places]]


class ExportCnn(Input, name="character_cnn"):
    """`shares` (window, characters, filters) is what each character adds from each place."""

    def __init__(self, characters: Sequence[str], shares: np.ndarray) -> None:
        self._ids = dict(zip(characters, range(len(characters)), strict=True))
        self._shares = shares

    def __call__(self, tokens: Tokens) -> np.ndarray:
        words, places = tokens.distinct
        lengths, reach = np.array(list(map(len, words))), len(self._shares) // 2
        # The words stand in one row, with padding between them.
        windows = np.arange(lengths.sum()) + reach * runs(lengths)[0]
        ids = np.zeros(len(windows) + reach * (len(words) + 1), dtype=int)
        ids[windows + reach] = np.fromiter(map(self._ids.get, "".join(words), repeat(UNKNOWN)), int)
        features = self._shares[0].take(ids[windows], axis=0)
        for place, shares in enumerate(self._shares[1:], start=1):
            features += shares.take(ids[windows + place], axis=0)
        return reduce_runs(np.maximum, features, lengths)[places]


class PieceTable(Input, name="piece_table"):
    def __init__(self, cutter: dict[str, Any], vectors: np.ndarray) -> None:
        self._cutter, self._vectors = PieceCutter(**cutter), vectors

    def __call__(self, tokens: Tokens) -> np.ndarray:
        rows = map(self._cutter, tokens.passages, tokens.boundaries)
        words, places = numbered(chain.from_iterable(rows))
        lengths = np.array(list(map(len, words)))
        ids = np.fromiter(chain.from_iterable(words), int)
        pieces = self._vectors[np.where(ids < 0, ~ids, ids)]
        return mean_of_runs(pieces, lengths)[places]


class BoundaryTable(Input, name="joint_table"):
    def __init__(self, vectors: np.ndarray) -> None:
        self._vectors = vectors

    def __call__(self, tokens: Tokens) -> np.ndarray:
        return self._vectors[np.fromiter(chain.from_iterable(tokens.boundaries), int)]


class NameKinds(Input, name="name_kinds"):
    def __init__(
        self, names: Sequence[Sequence[str]], types: Sequence[str], vectors: np.ndarray
    ) -> None:
        self.names, self.types = NameList(Name(*name) for name in names), types
        self._vectors = vectors

    def __call__(self, tokens: Tokens) -> np.ndarray:
        owners, kinds, before = [], [], 0
        for words in tokens.passages:
            for match in self.names.find(words):
                for token, of_token in enumerate(match.kinds(self.types), before + match.start):
                    owners += [token] * len(of_token)
                    kinds += of_token
            before += len(words)
        embedded = np.zeros((len(tokens), self._vectors.shape[1]), dtype=np.float32)
        np.add.at(embedded, owners, self._vectors[kinds])
        return embedded


def mean_of_runs(rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return reduce_runs(np.add, rows, lengths) / lengths[:, None].astype(rows.dtype)
