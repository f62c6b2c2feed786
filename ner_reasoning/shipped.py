"""The configs and fixtures that come with the package."""

from pathlib import Path


def shipped(path: str) -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / path if (package / path).exists() else package.parent / path
