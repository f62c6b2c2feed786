"""Document-level named entity recognition for AllenNLP.

Importing it registers every component, as soon as AllenNLP is imported too. It imports neither
AllenNLP nor torch itself.
"""

import importlib
from typing import TYPE_CHECKING, Any

import wrapt

from ner_reasoning.corpus.document import Document, Entity
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.inference.tagger import Tagger
from ner_reasoning.registration import PLUGIN_PACKAGES, import_allennlp, register

if TYPE_CHECKING:
    from ner_reasoning.workflows.check_data import check_data
    from ner_reasoning.workflows.convert import convert
    from ner_reasoning.workflows.fitting import fit
    from ner_reasoning.workflows.loading import load
    from ner_reasoning.workflows.score import score

__all__ = [
    "DataError",
    "Document",
    "Entity",
    "Tagger",
    "check_data",
    "convert",
    "fit",
    "load",
    "read_documents",
    "score",
]

_WORKFLOWS = {
    "check_data": "check_data",
    "convert": "convert",
    "fit": "fitting",
    "load": "loading",
    "score": "score",
}


def __getattr__(name: str) -> Any:
    if name == "fit":
        import_allennlp()  # for its advice, if AllenNLP is missing
    if name in _WORKFLOWS:
        return getattr(importlib.import_module(f"{__name__}.workflows.{_WORKFLOWS[name]}"), name)
    if name in PLUGIN_PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


wrapt.register_post_import_hook(register, "allennlp")
