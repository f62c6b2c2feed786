"""Whether the AllenNLP plugin can be used here, which is known without importing it."""

from importlib.util import find_spec
from typing import Optional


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
    if not find_spec("allennlp"):
        return "AllenNLP is not installed yet. Run this once: ner-reasoning setup"
    return None
