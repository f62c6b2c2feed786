"""Archives and trained models, as AllenNLP's predictor and as a Tagger's back end."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.predictors import entity_tagger  # noqa: E402, F401
