"""The parser, and the one place where an error becomes a message."""

import argparse
import io
import logging
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import Optional

from allennlp.commands import ArgumentParserWithDefaults, Subcommand
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import import_module_and_submodules
from allennlp.data.data_loaders import WorkerError
from torch.multiprocessing import ProcessRaisedException

from ner_reasoning.commands import (
    build_vectors,
    check_data,
    convert,
    demo,
    get_data,
    init_config,
    predict,
    report,
    score,
    stock,
    table,
    tag,
)
from ner_reasoning.corpus.errors import DataError
from ner_reasoning_launcher import SETUP_HELP

_OWN_COMMANDS = (
    demo,
    get_data,
    check_data,
    convert,
    init_config,
    predict,
    tag,
    score,
    report,
    table,
    build_vectors,
)


def main(arguments: Sequence[str]) -> int:
    parser = make_parser()
    args = parser.parse_args(arguments)
    if "run" not in args:
        parser.print_help()
        return 0
    logging.basicConfig(format="%(levelname)s: %(message)s", level=logging.WARNING)
    warnings.filterwarnings("ignore", category=FutureWarning, module="allennlp")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        for package in getattr(args, "include_package", []):
            import_module_and_submodules(package)
        return args.run(args) or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader of our output, such as `head`, has had enough
        sys.stdout = io.StringIO()
        return 141
    except Exception as error:
        message = _message(error)
        if message is None:
            raise
        print(f"ner-reasoning: error: {message}", file=sys.stderr)
        return 1


def make_parser() -> argparse.ArgumentParser:
    parser = ArgumentParserWithDefaults(
        prog="ner-reasoning", description="Train and run a document-level named entity recogniser."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    subparsers.add_parser("setup", help=SETUP_HELP)  # the launcher runs it
    for command in _OWN_COMMANDS:
        command.add_parser(subparsers)
    for name in sorted(set(Subcommand.list_available()) - set(subparsers.choices)):
        stock.add_parser(subparsers, name)
    return parser


def _message(error: BaseException) -> Optional[str]:
    """What to tell the user if their input is at fault; None if this is a fault of the program."""
    text = str(error).strip()
    if isinstance(error, (WorkerError, ProcessRaisedException)):
        # Another process raised it, and only its traceback's text came back.
        _, found, cause = text.replace("ConfigurationError", "DataError").rpartition("DataError: ")
        return cause if found else None
    if isinstance(error, RuntimeError) and "undefined external variable: " in text:
        name = text.split("undefined external variable: ")[1].split()[0]
        hint = ", the folder of corpora and vectors" if name == "NER_DATA" else ""
        return f"the config needs the environment variable {name}{hint}, which is not set"
    is_jsonnet = isinstance(error, RuntimeError) and text.startswith(("STATIC ERR", "RUNTIME ERR"))
    is_mistyped = isinstance(error, TypeError) and text.startswith("Expected ")
    is_bad_override = isinstance(error, ValueError) and text.startswith("overrides ")
    is_known = isinstance(error, (DataError, ConfigurationError, OSError, BrokenProcessPool))
    return text if is_known or is_jsonnet or is_mistyped or is_bad_override else None
