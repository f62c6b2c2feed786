"""Indexes the listed name that covers each token."""

from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.data.tensors import pad_rows
from ner_reasoning.names.name_list import Name, NameList, read_names
from ner_reasoning.text.characters import normalise_token

NAMES, NAME_TYPES = "names", "name_type_labels"
NO_NAME = 1  # 0 is the padding, as the model's mask expects.


def name_types(vocab: Vocabulary) -> list[str]:
    return sorted(vocab.get_token_to_index_vocabulary(NAME_TYPES))


@TokenIndexer.register("name_list")
class NameIndexer(TokenIndexer):
    """Feeds the embedder `name_list`. The list lives in the vocabulary, and so in the archive.

    Gives `names` (batch, tokens), which tells the names apart, and `kinds` (batch, tokens, types):
    for each type of the token's name, that type with the token's place and whether the case fits.
    """

    def __init__(self, names_file: str, encoding: Optional[str] = None) -> None:
        super().__init__()
        self._names_file = names_file
        self._encoding = encoding
        self._list: Optional[NameList] = None

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        # Only here is the file opened: a loaded archive must not need it.
        if not counter[NAME_TYPES]:
            for name in read_names(self._names_file, self._encoding):
                counter[NAMES]["\t".join(filter(None, name))] += 1
                counter[NAME_TYPES][name.type] += 1

    def names(self, vocab: Vocabulary) -> NameList:
        if self._list is None:
            entries = vocab.get_token_to_index_vocabulary(NAMES)
            self._list = NameList(Name(*entry.split("\t")) for entry in entries if "\t" in entry)
        return self._list

    def use(self, names: NameList) -> None:
        self._list = names

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        if not (types := name_types(vocabulary)):
            raise ConfigurationError("the vocabulary has no name list: build it from instances")
        names = [NO_NAME] * len(tokens)
        kinds: list[list[int]] = [[] for _ in tokens]
        for match in self.names(vocabulary).find([normalise_token(own.text) for own in tokens]):
            names[match.start : match.end] = [NO_NAME + 1 + match.name] * (match.end - match.start)
            kinds[match.start : match.end] = match.kinds(types)
        return {"names": names, "kinds": kinds}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"names": [], "kinds": []}

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        kinds = indexed_tokens["kinds"]
        return {"names": len(kinds), "kinds": max([1, *map(len, kinds)])}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        width = padding_lengths["names"]
        return {
            "names": pad_rows([tokens["names"]], 1, width)[0],
            "kinds": pad_rows(tokens["kinds"], width, padding_lengths["kinds"]),
        }

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_list": None}
