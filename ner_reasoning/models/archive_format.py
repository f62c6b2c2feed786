"""Versions the layout of the weights, and makes an archive load on either stack."""

from typing import Any

from allennlp.common.checks import ConfigurationError

# Raise this with any change to a parameter's name or meaning, add the migration to
# `upgrade_weights`, and add an archive to fixtures/archives/.
# 2 added the splitting rules' number to the vocabulary. 3 added splitting 3, `tuning`, and labels
# that stand in several groups. Neither changed a weight.
FORMAT_VERSION = 3


def upgrade_weights(saved: dict[str, Any], fresh: dict[str, Any]) -> dict[str, Any]:
    """Makes the `saved` state dict fit a model whose state dict is `fresh`."""
    version = int(saved.get("format_version", FORMAT_VERSION))
    if version > FORMAT_VERSION:
        raise ConfigurationError(
            f"this archive has format version {version}, and this ner-reasoning reads up to"
            f" {FORMAT_VERSION}: upgrade ner-reasoning"
        )

    # A transformer's `position_ids` is a constant that only the classic stack saves. The version
    # is ours from here on.
    def is_constant(key: str) -> bool:
        return key.endswith(".position_ids") or key == "format_version"

    weights = {key: value for key, value in saved.items() if not is_constant(key)}
    return {**weights, **{key: value for key, value in fresh.items() if is_constant(key)}}
