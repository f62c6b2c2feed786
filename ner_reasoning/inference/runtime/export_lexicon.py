"""Runs the lexicon memory with a fixed number of passes: AMMNHT eq. 1 to 4."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Optional

import numpy as np

from ner_reasoning.inference.decoding.analysis import LexiconAttention
from ner_reasoning.inference.decoding.arrays import reduce_runs, runs
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.runtime.inputs import UNKNOWN, Input, Linear, WordTable, mean_of_runs
from ner_reasoning.names.matching import Matcher
from ner_reasoning.names.word_lists import read_vectors
from ner_reasoning.text.errors import PathOrStr


class ExportLexicon(Input, name="lexicon_memory"):
    """The words have `vectors`, or else are composed by `projection` and `by_length`."""

    def __init__(
        self,
        embedding: dict[str, Any],
        words: dict[str, int],
        passes: int,
        first_query: Sequence[np.ndarray],
        updates: Sequence[Sequence[np.ndarray]],
        vectors: Optional[np.ndarray] = None,
        projection: Sequence[np.ndarray] = (),
        by_length: Optional[np.ndarray] = None,
    ) -> None:
        self._embedding = WordTable(**embedding)
        self._words, self._matcher = words, Matcher(words)
        self.passes = passes
        self._first_query, self._updates = Linear(*first_query), list(map(Linear._make, updates))
        self._vectors, self._projection, self._by_length = vectors, projection, by_length

    def add_words(self, path: PathOrStr) -> None:
        """A new word has the file's vector, or else the unknown word's."""
        listed = dict.fromkeys(w for w in self._embedding.forms.read(path) if w not in self._words)
        new, size = {word: number for number, word in enumerate(listed)}, 0
        if self._vectors is not None and new:
            size, dim = self._vectors.shape
            rows, found = read_vectors(path, new, dim)
            rows[~found] = self._vectors[UNKNOWN]
            self._vectors = np.concatenate([self._vectors, rows])
        self._words.update({word: size + number for word, number in new.items()})
        self._matcher = Matcher(self._words)

    def __call__(self, tokens: Tokens) -> tuple[np.ndarray, LexiconAttention]:
        embedded = self._embedding(tokens)  # eq. 1
        passages, firsts, lengths, ids = self._match(tokens)
        sizes = np.array(list(map(len, tokens.passages)))
        starts = (sizes.cumsum() - sizes)[passages] + firsts
        words, places = runs(lengths)  # shape: (pairs,)
        vectors = self._word_vectors(embedded, starts, lengths, ids)

        count = len(self._updates)
        memories = (places > 0) * (1 + (places == lengths[words] - 1)) * (count > 1)
        rows = (starts[words] + places) * count + memories  # They number the tokens' memories.
        order = np.argsort(rows, kind="stable")
        rows, vectors = rows[order], vectors[words[order]]
        query = self._first_query(embedded).reshape(len(tokens), count, -1)
        attention = np.empty((len(rows), self.passes), dtype=np.float32)
        for number in range(self.passes):
            query, attention[order, number] = self._one_pass(query, rows, vectors)
        output = np.concatenate([embedded, query.reshape(len(tokens), -1)], axis=1)
        pairs = np.column_stack([passages, firsts, firsts, lengths])[words]
        pairs[:, 1] += places
        passes = np.full(len(sizes), self.passes)
        return output, LexiconAttention(passes, pairs, attention)

    def _match(self, tokens: Tokens) -> tuple[np.ndarray, ...]:
        """Gives each matched word's passage, first token, length and id."""
        forms = {word: self._embedding.forms.fold(word) for word in tokens.distinct[0]}
        found = [self._matcher.find([forms[word] for word in words]) for words in tokens.passages]
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(found)), int)
        firsts, ends, ids = flat.reshape(-1, 3).T
        return runs(np.array(list(map(len, found))))[0], firsts, ends - firsts, ids

    def _word_vectors(
        self, embedded: np.ndarray, starts: np.ndarray, lengths: np.ndarray, ids: np.ndarray
    ) -> np.ndarray:
        if self._by_length is None:
            return np.asarray(self._vectors)[ids]
        as_first, as_any, as_last = np.split(Linear(*self._projection)(embedded), 3, axis=1)
        words, places = runs(lengths)
        mean = mean_of_runs(as_any[starts[words] + places], lengths)
        by_length = self._by_length[lengths.clip(max=len(self._by_length)) - 1]
        return np.tanh(as_first[starts] + as_last[starts + lengths - 1] + mean + by_length)

    def _one_pass(
        self, query: np.ndarray, rows: np.ndarray, vectors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Gives the next query (tokens, memories, dim) and each pair's attention. `rows` rise."""
        flat = query.reshape(-1, query.shape[2])
        filled, sizes = np.unique(rows, return_counts=True)
        scores = np.einsum("pd,pd->p", vectors, flat[rows])  # eq. 2
        weights = np.exp(scores - np.repeat(reduce_runs(np.maximum, scores, sizes), sizes))
        attention = weights / np.repeat(reduce_runs(np.add, weights, sizes), sizes)
        state = np.zeros_like(flat)
        state[filled] = reduce_runs(np.add, attention[:, None] * vectors, sizes)  # eq. 3
        joined = np.concatenate([query, state.reshape(query.shape)], axis=2)
        updated = np.stack([update(joined[:, n]) for n, update in enumerate(self._updates)], axis=1)
        np.maximum(updated, 0, out=updated)  # eq. 4
        return (query + updated if len(self._updates) > 1 else updated), attention
