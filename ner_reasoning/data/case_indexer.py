"""Indexes a word's case, for a model whose word vectors are of lower-cased words."""

from typing import Optional

from allennlp.data import Token, TokenIndexer
from allennlp.data.token_indexers import SingleIdTokenIndexer


@TokenIndexer.register("word_case")
class WordCaseIndexer(SingleIdTokenIndexer):
    """Gives the four classes of Collobert et al. (2011), which the stock `embedding` takes."""

    def __init__(self, namespace: Optional[str] = "cases") -> None:
        super().__init__(namespace)

    def _get_feature_value(self, token: Token) -> str:
        word = token.ensure_text()
        if word == word.lower():
            return "none"
        return "all" if word.isupper() else "first" if word[0].isupper() else "inner"
