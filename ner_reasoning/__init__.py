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
from ner_reasoning.registration import PLUGIN_PACKAGES, missing_for_plugin, register
from ner_reasoning.tagging.tagger import Tagger

if TYPE_CHECKING:
    from ner_reasoning.corpus.converting import convert
    from ner_reasoning.evaluation.check_data import check_data
    from ner_reasoning.evaluation.score_files import score
    from ner_reasoning.exporter.writing import export
    from ner_reasoning.fitting.pipeline import fit
    from ner_reasoning.labelling.correcting import correct
    from ner_reasoning.labelling.first_labels import label
    from ner_reasoning.labelling.selecting import select
    from ner_reasoning.loading import load

__version__ = "0.2.0"

__all__ = [
    "DataError",
    "Document",
    "Entity",
    "Tagger",
    "check_data",
    "convert",
    "correct",
    "export",
    "fit",
    "label",
    "load",
    "read_documents",
    "score",
    "select",
]

# Each function's module. The heavy ones import AllenNLP.
_LIGHT = {
    "check_data": "evaluation.check_data",
    "convert": "corpus.converting",
    "load": "loading",
    "score": "evaluation.score_files",
}
_HEAVY = {
    "correct": "labelling.correcting",
    "export": "exporter.writing",
    "fit": "fitting.pipeline",
    "label": "labelling.first_labels",
    "select": "labelling.selecting",
}


def __getattr__(name: str) -> Any:
    if name in _HEAVY and (advice := missing_for_plugin(f"`{name}`")):
        raise ModuleNotFoundError(advice, name="allennlp")
    if module := {**_LIGHT, **_HEAVY}.get(name):
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    if name in PLUGIN_PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


wrapt.register_post_import_hook(register, "allennlp")
