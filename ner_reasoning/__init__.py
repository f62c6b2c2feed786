"""Document-level named entity recognition for AllenNLP. Importing it registers every component."""

from ner_reasoning import data, models, modules, predictors, training  # noqa: F401
from ner_reasoning.corpus.document import Document, Entity
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents

__all__ = ["DataError", "Document", "Entity", "read_documents"]
