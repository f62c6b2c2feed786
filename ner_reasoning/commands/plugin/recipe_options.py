"""Makes the flags of `fit` and `init-config` from the list of their options."""

import argparse
from dataclasses import fields
from typing import Any

from ner_reasoning.commands.options import (
    add_corpus_options,
    add_force_option,
    add_token_options,
    positive,
)
from ner_reasoning.fitting.fit_options import PRESETS, Options

_PARSING: dict[str, dict[str, Any]] = {
    "FILES": {"metavar": "FILE", "nargs": "+", "action": "extend", "default": None},
    "TEXTS": {"nargs": "+", "action": "extend", "default": None},
    "PRESET": {"metavar": None, "choices": PRESETS},
    "N": {"type": positive},
}


def add_recipe_options(parser: argparse.ArgumentParser, can_improve: bool) -> None:
    for option in fields(Options):
        name, kind = option.name, option.metadata.get("kind")
        if kind is None or ("improves" in option.metadata and not can_improve):
            continue
        flag = "--from" if name == "from_model" else f"--{name}"
        settings = {"metavar": kind, "default": option.default, **_PARSING.get(kind, {})}
        parser.add_argument(
            flag, dest=name, required=name == "train", help=option.metadata["help"], **settings
        )
    add_force_option(parser)
    add_token_options(parser.add_argument)
    add_corpus_options(parser)
