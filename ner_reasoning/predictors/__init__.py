"""Opens archives, and serves a trained model as AllenNLP's predictor and as a Tagger's back end.

An archive may name any of our components, so importing this registers them all.
"""

from ner_reasoning import data, models, modules, training  # noqa: F401
from ner_reasoning.predictors import base_model, predictor  # noqa: F401
