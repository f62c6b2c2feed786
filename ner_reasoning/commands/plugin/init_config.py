"""`init-config` writes a config that fits the user's own files."""

import argparse
from pathlib import Path

from ner_reasoning.commands.options import keywords
from ner_reasoning.commands.plugin.recipe_options import add_recipe_options
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.pipeline import init_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, help="the config to write")
    add_recipe_options(parser, can_improve=False)


def run(args: argparse.Namespace) -> None:
    data = init_config(Options.of(**keywords(args, "output", "force")), args.output, args.force)
    print(f"Wrote {args.output}, which trains on the copies of your documents in {data}.")
    print(f"Next: ner-reasoning train {args.output} -s runs/{args.output.stem}")
    if not (args.preset or args.encoder or args.base):
        print("It uses no encoder. On a small corpus, --preset balanced is far more accurate.")
