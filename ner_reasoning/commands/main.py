"""Parses the command line. This is the one place where an error becomes a message."""

import argparse
import importlib
import io
import logging
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from ner_reasoning.commands.catalogue import COMMANDS, Command
from ner_reasoning.registration import include_packages, missing_for_plugin
from ner_reasoning.text.errors import DataError


def main(arguments: Sequence[str]) -> int:
    logging.basicConfig(format="%(levelname)s: %(message)s", level=logging.WARNING)
    logging.raiseExceptions = False  # On a full disk, each log line would be a traceback.
    warnings.filterwarnings("ignore", category=FutureWarning, module="allennlp")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        parser = make_parser(arguments[0] if arguments else "--help")
        args = parser.parse_args(arguments)
        if "run" not in args:
            parser.print_help()
            return 0
        include_packages(getattr(args, "include_package", []))
        return args.run(args) or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader of our output, such as `head`, has had enough.
        sys.stdout = io.StringIO()
        return 141
    except (DataError, OSError) as error:
        return _fail(str(error))
    except Exception as error:
        if not sys.modules.get("allennlp"):
            raise
        from ner_reasoning.commands.plugin.error_messages import message_for, signal_status

        if status := signal_status(error):
            return status
        if message := message_for(error):
            return _fail(message)
        raise


def _fail(message: str) -> int:
    print(f"ner-reasoning: error: {message}", file=sys.stderr)
    return 1


def make_parser(chosen: str) -> argparse.ArgumentParser:
    """Lists every command in a parser. Only the chosen one is imported, and has its arguments."""
    parser = _ParserWithDefaults(
        prog="ner-reasoning",
        description="Find, hide or index the names in documents, and train on your own labels.",
        epilog="With the full package, AllenNLP's other commands work too, such as find-lr.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        if name != chosen:
            subparsers.add_parser(name, help=command.summary)
    if chosen in COMMANDS:
        _add_command(subparsers, chosen, COMMANDS[chosen])
    elif not chosen.startswith("-") and not missing_for_plugin(chosen):
        _add_command(subparsers, chosen, Command("plugin.stock", summary=""))
    return parser


def _add_command(subparsers: Any, name: str, command: Command) -> None:
    if command.module.startswith("plugin.") and (advice := missing_for_plugin(f"`{name}`")):
        raise DataError(advice)
    module = importlib.import_module(f"{__package__}.{command.module}")
    if hasattr(module, "add_parser"):  # AllenNLP's commands insist on making their own.
        subparser = module.add_parser(subparsers, name)
    else:
        subparser = subparsers.add_parser(name, description=command.summary)
        module.add_arguments(subparser)
    subparser.epilog = command.example and f"example: ner-reasoning {name} {command.example}"
    subparser.set_defaults(run=module.run)


class _StoreOnce(argparse.Action):
    """argparse would keep the last of a flag's values, and say nothing of the others."""

    _is_given = False

    def __call__(self, parser: Any, namespace: Any, values: Any, flag: Any = None) -> None:
        if self._is_given and values != getattr(namespace, self.dest):
            if self.metavar == "FILE":
                raise argparse.ArgumentError(self, "it takes one file, and is given two")
            if isinstance(values, (list, dict)):
                raise argparse.ArgumentError(self, "it is given twice; put all its values in one")
            logging.warning("%s is given twice, and only its last value is used", flag)
        self._is_given = True
        setattr(namespace, self.dest, values)


class _ParserWithDefaults(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _StoreOnce)

    def add_argument(self, *names: Any, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        if action.default and action.default != argparse.SUPPRESS and action.nargs != 0:
            action.help = f"{action.help or ''} (default: %(default)s)"
        return action
