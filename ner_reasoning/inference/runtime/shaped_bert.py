"""Gives a word's vector from an exported `shaped_encoder`."""

from pathlib import Path

import numpy as np

from ner_reasoning.inference.decoding.piece_shapes import ShapedCutter
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.inference.runtime.graph import Graph
from ner_reasoning.inference.runtime.inputs import Input


class ShapedBert(Input, name="shaped_bert"):
    def __init__(
        self,
        graph: Path,
        tokenizer: str,
        unknown: int,
        before: list[int],
        after: list[int],
        window: int,
    ) -> None:
        self.graph = Graph(graph)
        self._cutter = ShapedCutter(tokenizer, unknown)
        self._before, self._after, self._window = before, after, window

    def __call__(self, tokens: Tokens) -> np.ndarray:
        return np.concatenate(list(map(self._passage, tokens.passages, tokens.gaps)))

    def _passage(self, words: list[str], gaps: list[int]) -> np.ndarray:
        ids, shapes, firsts = self._cutter(words, gaps)
        start, states = len(self._before), []
        # One window at a time. int8 is scaled by its whole input, which must hold no other text.
        for window in windows(len(ids), self._window):
            read = np.concatenate([self._before, ids[window.read], self._after], dtype=np.int64)
            shaped = np.zeros_like(read)
            shaped[start : len(read) - len(self._after)] = shapes[window.read]
            positions = np.arange(len(read), dtype=np.int64)
            output = self.graph(ids=read[None], shapes=shaped[None], positions=positions[None])
            states.append(output[0, start:][window.kept])
        return np.concatenate(states)[firsts]
