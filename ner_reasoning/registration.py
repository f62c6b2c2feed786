"""Registering our components with AllenNLP, without being the one to import it."""

import importlib
from typing import Any

NEEDS_SETUP = "AllenNLP is not installed yet. Run this once: ner-reasoning setup"
PLUGIN_PACKAGES = ("data", "modules", "training", "models", "predictors")


def register(allennlp: Any) -> None:
    for name in PLUGIN_PACKAGES:
        importlib.import_module(f"ner_reasoning.{name}")


def import_allennlp() -> None:
    """Each plugin package calls this first. Importing AllenNLP imports them all, which from the
    middle of one of their modules would go in a circle.
    """
    try:
        importlib.import_module("allennlp")
    except ModuleNotFoundError as error:
        if error.name != "allennlp":
            raise
        raise ModuleNotFoundError(NEEDS_SETUP, name="allennlp") from None
