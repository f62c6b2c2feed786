"""Registering our components with AllenNLP, without being the one to import it."""

import importlib
from importlib.util import find_spec
from typing import Any, Optional

NEEDS_SETUP = "AllenNLP is not installed yet. Run this once: ner-reasoning setup"
PLUGIN_PACKAGES = ("data", "modules", "training", "models", "predictors")


def is_runtime_only() -> bool:
    """Whether this is the distribution ner-reasoning-runtime, which lacks the plugin."""
    return find_spec("ner_reasoning.models") is None


def missing_for_plugin(job: str) -> Optional[str]:
    """What to install before a `job` that needs torch and AllenNLP, if anything."""
    if is_runtime_only():
        return (
            f"{job} needs the full package, ner-reasoning. This is ner-reasoning-runtime, which"
            " runs the folders that `ner-reasoning export` writes"
        )
    return None if find_spec("allennlp") else NEEDS_SETUP


def register(allennlp: Any) -> None:
    for name in () if is_runtime_only() else PLUGIN_PACKAGES:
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
