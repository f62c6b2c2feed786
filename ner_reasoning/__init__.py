"""Document-level named entity recognition for AllenNLP. Importing it registers every component."""

from ner_reasoning_launcher import NEEDS_SETUP, is_installed

if not is_installed("allennlp"):
    raise ImportError(NEEDS_SETUP)

from ner_reasoning import data, models, modules, predictors, training  # noqa: F401
from ner_reasoning.corpus.document import Document, Entity
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.predictors.tagger import Tagger, load

__all__ = ["DataError", "Document", "Entity", "Tagger", "load", "read_documents"]
