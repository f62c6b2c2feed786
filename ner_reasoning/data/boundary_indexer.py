"""Indexes the kind of boundary that stands before each token."""

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.text.splitting.boundaries import APART
from ner_reasoning.text.splitting.gaps import SPACE


class SplitToken(Token):
    """Knows how it follows the token before. Any other Token stands apart, after a space."""

    __slots__ = ["boundary", "gap"]

    def __init__(self, text: str, boundary: int, gap: int = SPACE) -> None:
        super().__init__(text)
        self.boundary, self.gap = boundary, gap


def gaps_in(tokens: list[Token]) -> list[int]:
    return [token.gap if isinstance(token, SplitToken) else SPACE for token in tokens]


def boundaries_in(tokens: list[Token]) -> list[int]:
    return [token.boundary if isinstance(token, SplitToken) else APART for token in tokens]


@TokenIndexer.register("joints")
class BoundaryIndexer(TokenIndexer):
    """Feeds the embedder `joints`.

    Gives `boundaries` (batch, tokens): 1 for a token that stands apart, 2 for one that goes on
    with a word, and 3 for one after a doubtful sentence end.
    """

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The boundaries have fixed numbers, and need no vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {"boundaries": boundaries_in(tokens)}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"boundaries": []}
