"""Gives one id for a Chinese character, in whichever script."""

from allennlp.data import Token, TokenIndexer
from allennlp.data.token_indexers import SingleIdTokenIndexer

from ner_reasoning.text.case_and_script import simplified


@TokenIndexer.register("simplified_id")
class SimplifiedIdIndexer(SingleIdTokenIndexer):
    """Indexes as `single_id` does, but gives a traditional character its simplified form's id."""

    def _get_feature_value(self, token: Token) -> str:
        return simplified(super()._get_feature_value(token))
