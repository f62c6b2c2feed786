"""For each token, a number that stands for it and the next one."""

from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.decoding.token_pairs import pair_numbers


@TokenIndexer.register("token_pairs")
class PairIndexer(TokenIndexer):
    """Feeds the embedder `token_pairs`. Gives `pairs` (batch, tokens)."""

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The pairs are hashed, and need no vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {"pairs": pair_numbers([token.text for token in tokens])}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"pairs": []}
