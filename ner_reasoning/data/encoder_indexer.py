"""Holds what the indexers of an encoder's word pieces share."""

from typing import Any

from allennlp.data import Token, TokenIndexer

from ner_reasoning.data.pretrained import EncoderSpec


class EncoderIndexer(TokenIndexer):
    """Puts the encoder's tokenizer into the vocabulary, and so into the archive.

    A subclass builds `_cutter` from the vocabulary on first use, and it is never pickled.
    """

    def __init__(self, model_name: str, namespace: str) -> None:
        super().__init__()
        self._model_name = model_name
        self.namespace = namespace

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        # Only here is the model opened: a loaded archive must not need it.
        if not counter[self.namespace]:
            counter[self.namespace][EncoderSpec.of(self._model_name).as_entry()] = 1

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cutter": None}
