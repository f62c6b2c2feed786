"""Defines the `token_budget` sampler."""

import random
from collections.abc import Iterable, Sequence

from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler

from ner_reasoning.inference.decoding.budget import fill_budget


@BatchSampler.register("token_budget")
class TokenBudgetSampler(BatchSampler):
    """Batches whole documents, up to `max_tokens` tokens a batch."""

    def __init__(self, max_tokens: int, shuffle: bool = True) -> None:
        self._max_tokens = max_tokens
        self._shuffle = shuffle

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterable[list[int]]:
        order = list(range(len(instances)))
        if self._shuffle:
            random.shuffle(order)
        return self._batches(instances, order)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """Counts the batches, exactly without shuffling and closely with it."""
        return len(self._batches(instances, range(len(instances))))

    def _batches(self, instances: Sequence[Instance], order: Iterable[int]) -> list[list[int]]:
        def size(index: int) -> int:
            fields = instances[index].fields
            return len(fields["documents" if "documents" in fields else "tokens"])

        return list(fill_budget(order, size, self._max_tokens))
