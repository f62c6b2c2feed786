"""`correct` saves a copy of a model, with rules that overrule it."""

import argparse

from ner_reasoning.commands.options import add_force_option, keywords
from ner_reasoning.labelling.correcting import correct
from ner_reasoning.text.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a folder of `fit`, an archive or an export")
    add(
        "corrections", metavar="RULES", help="lines of always, never or pattern, a label and a text"
    )
    add("-o", "--output", metavar="OUT", required=True, help="the copy")
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    print(f"{args.output}: {counted(correct(**keywords(args)), 'correction')}")
