"""For each token, its word pieces in a Hugging Face encoder's vocabulary."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Optional

import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from tokenizers import Tokenizer

from ner_reasoning.corpus.characters import normalise_token
from ner_reasoning.corpus.forms import simplified, without_case
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.data.tensors import pad_rows


@TokenIndexer.register("word_pieces")
class PieceIndexer(TokenIndexer):
    """Feeds `pretrained_encoder` and `piece_vectors`. The tokenizer lives in the vocabulary, and so
    in the archive.

    Gives `pieces` (batch, tokens, pieces): the encoder's ids plus 1, since 0 is the padding.
    """

    def __init__(
        self,
        model_name: str,
        namespace: str = "encoder",
        restore_case: bool = True,
        simplify_chinese: bool = True,
    ) -> None:
        super().__init__()
        self._model_name = model_name
        self._namespace = namespace
        self._restore_case = restore_case
        self._simplify = simplify_chinese
        self._cutter: Optional[_Cutter] = None

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        # Only here is the model opened: a loaded archive must not need it.
        if not counter[self._namespace]:
            counter[self._namespace][EncoderSpec.of(self._model_name).as_entry()] = 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        if self._cutter is None:
            self._cutter = _Cutter(EncoderSpec.saved_in(vocabulary, self._namespace))
        words = [normalise_token(token.text) for token in tokens]
        words = list(map(simplified, words)) if self._simplify else words
        unknown_case = without_case(words) if self._restore_case else [False] * len(words)
        return {"pieces": list(map(self._cutter.cut, words, unknown_case))}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"pieces": []}

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        pieces = indexed_tokens["pieces"]
        return {"words": len(pieces), "pieces": max([1, *map(len, pieces)])}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        shape = padding_lengths["words"], padding_lengths["pieces"]
        return {"pieces": pad_rows(tokens["pieces"], *shape)}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cutter": None}


class _Cutter:
    def __init__(self, spec: EncoderSpec) -> None:
        self._tokenizer = Tokenizer.from_str(spec.tokenizer)
        self._unknown = spec.unknown
        self.cut = lru_cache(maxsize=1 << 15)(self._cut)

    def _cut(self, word: str, has_unknown_case: bool) -> Sequence[int]:
        if has_unknown_case:
            # A vocabulary is in order of frequency, so it knows "London" and "the" and "NATO".
            # A word that it has in no form is more likely a name, so the capital wins a tie.
            forms = map(self._ids, (word.capitalize(), word.lower(), word.upper()))
            ids = min(
                forms, key=lambda ids: (self._unknown in ids, len(ids), not ids[1:] and ids[0])
            )
        else:
            ids = self._ids(word)
        if self._unknown in ids:  # bert-base-chinese has no capitals, and does not lower them
            ids = self._ids(word.lower())
        return tuple(number + 1 for number in ids)

    def _ids(self, word: str) -> list[int]:
        # RoBERTa and its kin know a word by the space before it. U+FFFD and the like have no piece.
        return self._tokenizer.encode(f" {word}", add_special_tokens=False).ids or [self._unknown]
