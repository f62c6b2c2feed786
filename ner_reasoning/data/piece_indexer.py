"""Indexes each token's word pieces in a Hugging Face encoder's vocabulary."""

from typing import Any, Optional

import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.data.boundary_indexer import boundaries_in
from ner_reasoning.data.encoder_indexer import EncoderIndexer
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.data.splitting_rules import rules_of
from ner_reasoning.data.tensors import pad_rows
from ner_reasoning.inference.decoding.piece_cutter import PieceCutter


@TokenIndexer.register("word_pieces")
class PieceIndexer(EncoderIndexer):
    """Feeds `pretrained_encoder` and `piece_vectors`.

    Gives `pieces` (batch, tokens, pieces): the encoder's ids plus 1, since 0 is the padding. With
    `whole_words`, the tokens of one word may share a piece, which is negative in all but the first.
    """

    def __init__(
        self,
        model_name: str,
        namespace: str = "encoder",
        restore_case: bool = True,
        simplify_chinese: bool = True,
        whole_words: bool = True,
    ) -> None:
        super().__init__(model_name, namespace)
        self._restore_case = restore_case
        self._simplify_chinese = simplify_chinese
        self._whole_words = whole_words
        self._cutter: Optional[PieceCutter] = None

    def cutter_arguments(self, vocab: Vocabulary) -> dict[str, Any]:
        spec = EncoderSpec.saved_in(vocab, self.namespace)
        is_old = rules_of(vocab) < 3  # Such a model keeps the pieces that it was trained with.
        return {
            "tokenizer": spec.tokenizer,
            "unknown": spec.unknown,
            "restore_case": self._restore_case,
            "simplify_chinese": self._simplify_chinese,
            "whole_words": self._whole_words and not is_old,
            "keep_bare_spaces": is_old,
        }

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        if self._cutter is None:
            self._cutter = PieceCutter(**self.cutter_arguments(vocabulary))
        rows = self._cutter([token.text for token in tokens], boundaries_in(tokens))
        # The cutter's `~id` for a shared piece is -(id + 1) as it stands.
        return {"pieces": [[id if id < 0 else id + 1 for id in row] for row in rows]}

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
