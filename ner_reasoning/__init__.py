"""Provides document-level named entity recognition for AllenNLP.

It imports neither AllenNLP nor torch. Imported after AllenNLP, as a plugin is, it registers every
component.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.environment import prepare_environment
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.registration import is_runtime_only, missing_for_plugin
from ner_reasoning.text.document import Document, Entity
from ner_reasoning.text.errors import DataError

if TYPE_CHECKING:
    from ner_reasoning.commands.check_data import check_data
    from ner_reasoning.commands.convert import convert
    from ner_reasoning.evaluation.score_files import score
    from ner_reasoning.exporter.exporting import export
    from ner_reasoning.fitting.pipeline import fit
    from ner_reasoning.labelling.correcting import correct
    from ner_reasoning.labelling.first_labels import label
    from ner_reasoning.labelling.selecting import select
    from ner_reasoning.loading import load
    from ner_reasoning.redaction.job import redact
    from ner_reasoning.redaction.redactor import Redactor

__version__ = "0.3.0"

__all__ = [
    "DataError",
    "Document",
    "Entity",
    "Redactor",
    "Tagger",
    "check_data",
    "convert",
    "correct",
    "export",
    "fit",
    "label",
    "load",
    "read_documents",
    "redact",
    "score",
    "select",
]

# This gives each function's module, which is imported on first use.
_MODULES = {
    "Redactor": "redaction.redactor",
    "check_data": "commands.check_data",
    "convert": "commands.convert",
    "correct": "labelling.correcting",
    "export": "exporter.exporting",
    "fit": "fitting.pipeline",
    "label": "labelling.first_labels",
    "load": "loading",
    "redact": "redaction.job",
    "score": "evaluation.score_files",
    "select": "labelling.selecting",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("export", "fit") and (advice := missing_for_plugin(f"`{name}`")):
        raise ModuleNotFoundError(advice, name="allennlp")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


prepare_environment()
if sys.modules.get("allennlp") and not is_runtime_only():
    importlib.import_module(f"{__name__}.predictors")
