"""Gives a passage's word pieces, with their case and the gaps between them."""

from typing import Optional

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.data.boundary_indexer import gaps_in
from ner_reasoning.data.encoder_indexer import EncoderIndexer
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.inference.decoding.piece_shapes import ShapedCutter
from ner_reasoning.text.characters import normalise_token


@TokenIndexer.register("shaped_pieces")
class ShapeIndexer(EncoderIndexer):
    """Feeds `shaped_encoder`.

    Gives `ids` and `shapes` (batch, pieces), and `firsts` (batch, tokens): the place of each
    token's first piece, counted from 1, since 0 is the padding.
    """

    def __init__(self, model_name: str, namespace: str = "encoder") -> None:
        super().__init__(model_name, namespace)
        self._cutter: Optional[ShapedCutter] = None

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        if self._cutter is None:
            spec = EncoderSpec.saved_in(vocabulary, self.namespace)
            self._cutter = ShapedCutter(spec.tokenizer, spec.unknown)
        words = [normalise_token(token.text) for token in tokens]
        ids, shapes, firsts = self._cutter(words, gaps_in(tokens))
        return {"firsts": (firsts + 1).tolist(), "ids": ids.tolist(), "shapes": shapes.tolist()}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"firsts": [], "ids": [], "shapes": []}
