"""Finds the configs and fixtures that come with the package."""

from importlib import resources
from pathlib import Path


def shipped(path: str) -> Path:
    """Finds a file or folder that is inside the package in a wheel, and beside it in a checkout."""
    package = Path(str(resources.files("ner_reasoning")))
    return package / path if (package / path).exists() else package.parent / path
