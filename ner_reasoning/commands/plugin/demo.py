"""`demo` trains and runs an English and a Chinese model on the corpora that ship with us."""

import argparse
from pathlib import Path

from ner_reasoning.commands.options import add_force_option
from ner_reasoning.fitting.demo_models import demo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, default=Path("runs/demo"), help="a folder")
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    print(f"Training an English and a Chinese model in {args.output} (about a minute).", flush=True)
    for summary in demo(args.output, args.force):
        print(summary, flush=True)
    print(
        "\nThe corpora are model-written and model-labelled: these scores only show that it runs."
    )
