"""Says which code can be used here: the AllenNLP plugin, and the user's included packages."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Optional

_included: list[str] = []


def is_runtime_only() -> bool:
    """Says whether this is the distribution ner-reasoning-runtime, which lacks the plugin."""
    return find_spec("ner_reasoning.models") is None


def missing_for_plugin(job: str) -> Optional[str]:
    """Says what to install before a `job` that needs torch and AllenNLP, if anything."""
    if is_runtime_only():
        return (
            f"{job} needs the full package, ner-reasoning. This is ner-reasoning-runtime, which"
            " runs the folders that `ner-reasoning export` writes"
        )
    if not find_spec("allennlp"):
        return "AllenNLP is not installed yet. Run this once: ner-reasoning setup"
    return None


def include_packages(packages: Iterable[str]) -> None:
    """Trusts these packages from now on. They are imported when an archive or a config is read."""
    _included.extend(package for package in packages if package not in _included)


def included_packages() -> list[str]:
    return list(_included)


def is_included(name: str) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in _included)
