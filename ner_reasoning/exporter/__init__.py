"""From a trained model to the description that runtime/ runs."""

from ner_reasoning.registration import import_allennlp

import_allennlp()
