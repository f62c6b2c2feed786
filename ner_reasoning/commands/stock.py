"""AllenNLP's own commands, with this plugin loaded."""

import argparse
import logging
from contextlib import ExitStack
from typing import Any

from allennlp.commands import Subcommand
from allennlp.common.plugins import import_plugins
from allennlp.common.util import SigTermReceived, install_sigterm_handler

from ner_reasoning.predictors.archive import unpacked


def add_parser(subparsers: Any, name: str) -> argparse.ArgumentParser:
    parser = Subcommand.by_name(name)().add_subparser(subparsers)
    parser.add_argument(
        "--include-package", action="append", default=[], help="another package to import"
    )
    parser.set_defaults(run=run)
    return parser


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(
        format="%(asctime)s - %(levelname)s - %(name)s - %(message)s",
        level=logging.INFO,
        force=True,
    )
    install_sigterm_handler()
    with ExitStack() as stack:
        if "archive_file" in args:
            args.archive_file = str(stack.enter_context(unpacked(args.archive_file)))
        import_plugins()
        args.include_package.append("ner_reasoning")  # for the processes of a distributed run
        try:
            args.func(args)
        except SigTermReceived:
            return 143
    return 0
