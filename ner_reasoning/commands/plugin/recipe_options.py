"""The flags that `fit` and `init-config` share."""

import argparse
from typing import Any

from ner_reasoning.commands.options import (
    add_corpus_options,
    add_force_option,
    add_token_options,
    positive,
)
from ner_reasoning.fitting.options import PRESETS


def add_recipe_options(parser: argparse.ArgumentParser, preset_help: str) -> None:
    def add_files(flag: str, **settings: Any) -> None:
        parser.add_argument(flag, metavar="FILE", nargs="+", action="extend", **settings)

    add = parser.add_argument
    add_files("--train", required=True, help="the labelled documents")
    add_files("--dev", help="by default, folds of a small --train, or a tenth of a large one")
    add_files("--test", help="scored at the end, and used for nothing else")
    add("--preset", choices=PRESETS, help=preset_help)
    add("--encoder", metavar="NAME", help="a Hugging Face model, a folder with one, or none")
    add("--base", metavar="MODEL", help="to start from, or none; by default the folds decide")
    add("--names", metavar="FILE", help="a name, a tab and a type of your own on each line")
    add("--lexicon", metavar="FILE", help="a word list, or word vectors")
    add("--vectors", metavar="FILE", help="of words; for Chinese, of characters")
    add("--seed", type=positive, default=13, help="of the weights and the batches")
    add("--epochs", metavar="N", type=positive, help="by default, by the corpus's size")
    add_force_option(parser)
    add_token_options(add)
    add_corpus_options(parser)
