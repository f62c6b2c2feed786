"""The one model."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.models import entity_tagger  # noqa: E402, F401
