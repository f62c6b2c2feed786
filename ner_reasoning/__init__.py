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
from ner_reasoning.registration import PLUGIN_PACKAGES, missing_for_plugin, register

if TYPE_CHECKING:
    from ner_reasoning.workflows.check_data import check_data
    from ner_reasoning.workflows.convert import convert
    from ner_reasoning.workflows.correcting import correct
    from ner_reasoning.workflows.exporting import export
    from ner_reasoning.workflows.fitting import fit
    from ner_reasoning.workflows.labelling import label
    from ner_reasoning.workflows.loading import load
    from ner_reasoning.workflows.score import score
    from ner_reasoning.workflows.selecting import select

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

# Each function's module in workflows/. The heavy ones import AllenNLP.
_LIGHT = {"check_data": "check_data", "convert": "convert", "load": "loading", "score": "score"}
_HEAVY = {
    "correct": "correcting",
    "export": "exporting",
    "fit": "fitting",
    "label": "labelling",
    "select": "selecting",
}


def __getattr__(name: str) -> Any:
    if name in _HEAVY and (advice := missing_for_plugin(f"`{name}`")):
        raise ModuleNotFoundError(advice, name="allennlp")
    if module := {**_LIGHT, **_HEAVY}.get(name):
        return getattr(importlib.import_module(f"{__name__}.workflows.{module}"), name)
    if name in PLUGIN_PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


wrapt.register_post_import_hook(register, "allennlp")
