"""Gets a word's vector from an exported Hugging Face encoder."""

from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ner_reasoning.inference.decoding.piece_cutter import PieceCutter, StockPieceCutter
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.decoding.windows import stock_windows, windows
from ner_reasoning.inference.runtime.graph import Graph
from ner_reasoning.inference.runtime.inputs import Input, mean_of_runs


class Transformer(Input, name="transformer"):
    """Runs the encoder. It `is_stock` if AllenNLP's own indexer and embedder ran it in training."""

    def __init__(
        self,
        graph: Path,
        cutter: dict[str, Any],
        before: list[int],
        after: list[int],
        window: int,
        is_stock: bool,
    ) -> None:
        self.graph = Graph(graph)
        self._cutter = StockPieceCutter(**cutter) if is_stock else PieceCutter(**cutter)
        self._windows = stock_windows if is_stock else windows
        self._before, self._after, self._window = before, after, window

    def __call__(self, tokens: Tokens) -> np.ndarray:
        return np.concatenate(list(map(self._passage, tokens.passages, tokens.boundaries)))

    def _passage(self, words: list[str], boundaries: list[int]) -> np.ndarray:
        pieces = self._cutter(words, boundaries)
        with_shared = np.fromiter(chain.from_iterable(pieces), int)
        is_new = with_shared >= 0
        ids, states = with_shared[is_new].tolist(), []
        # One window at a time. int8 is scaled by its whole input, which must hold no other text.
        for window in self._windows(len(ids), self._window):
            read = np.array([[*self._before, *ids[window.read], *self._after]], dtype=np.int64)
            states.append(self.graph(ids=read)[len(self._before) :][window.kept])
        by_token = np.concatenate(states)[is_new.cumsum() - 1]
        return mean_of_runs(by_token, np.array(list(map(len, pieces))))
