"""AllenNLP's own commands, with this plugin loaded."""

import argparse
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from allennlp.commands import Subcommand
from allennlp.common import Params
from allennlp.common.plugins import discover_plugins
from allennlp.common.util import (
    import_module_and_submodules,
    install_sigterm_handler,
)
from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.commands.plugin.errors import message_for
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.reading import files_read
from ner_reasoning.corpus.saving import refuse_to_overwrite
from ner_reasoning.loading import archive_file
from ner_reasoning.predictors.archive import unpacked
from ner_reasoning.predictors.plugins import import_named_parts, without_nltk_download


def add_parser(subparsers: Any, name: str) -> argparse.ArgumentParser:
    if name not in Subcommand.list_available():
        raise DataError(f"there is no command `{name}`; --help lists them")
    parser = Subcommand.by_name(name)().add_subparser(subparsers)
    parser.add_argument(
        "--include-package", action="append", default=[], help="another package to import"
    )
    return parser


def import_packages(args: argparse.Namespace) -> None:
    """Import those of --include-package, and those that AllenNLP's plugin files list."""
    for package in [*args.include_package, *discover_plugins()]:
        import_module_and_submodules(package)


def protect_inputs(args: argparse.Namespace, more: Sequence[str] = ()) -> None:
    """`predict` and `evaluate` would open an output without a look at what it is."""
    outputs = [vars(args).get(key) for key in ("output_file", "predictions_output_file")]
    if "archive_file" not in args or not any(outputs):
        return
    inputs: list[PathOrStr] = [archive_file(Path(args.archive_file)), *more]
    # `evaluate` takes several files, between commas.
    for path in [args.input_file] if Path(args.input_file).exists() else args.input_file.split(","):
        inputs += files_read(path) if path != "-" and "://" not in path else []
    for output in filter(None, outputs):
        for path in {output, *output.split(",")}:
            refuse_to_overwrite(path, inputs)


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(
        format="%(asctime)s - %(levelname)s - %(name)s - %(message)s",
        level=logging.INFO,
        force=True,
    )
    install_sigterm_handler()
    protect_inputs(args)
    import_packages(args)
    try:
        _run(args)
    except (TypeError, ValueError) as error:
        # A part refuses a bad setting with one of these. The author of a part needs the traceback.
        if isinstance(error, DataError) or set(args.include_package) - {"ner_reasoning"}:
            raise
        raise DataError(message_for(error) or f"a setting is at fault: {error}") from None
    return 0


def _run(args: argparse.Namespace) -> None:
    with without_nltk_download(), ExitStack() as stack:
        config = getattr(args, "param_path", None)
        if "archive_file" in args:
            args.archive_file = str(stack.enter_context(unpacked(args.archive_file)))
            config = Path(args.archive_file, CONFIG_NAME)
        if config:
            settings = Params.from_file(config, getattr(args, "overrides", "")).as_dict(quiet=True)
            _check_training(settings, args)
            import_named_parts([settings, getattr(args, "predictor", None)])
        args.include_package.append("ner_reasoning")  # for the processes of a distributed run
        args.func(args)


def _check_training(settings: dict[str, Any], args: argparse.Namespace) -> None:
    """Refuse the settings that AllenNLP would only trip over."""
    if "recover" not in args:
        return
    if str(settings.get("trainer", {}).get("num_epochs", 1)).startswith(("0", "-")):
        raise DataError(f"{args.param_path}: the trainer's `num_epochs` must be 1 or more")
    if args.recover and (saved := Path(args.serialization_dir, CONFIG_NAME)).exists():
        now, then = Params(settings).as_flat_dict(), Params.from_file(saved).as_flat_dict()
        if changed := sorted(key for key in {*now, *then} if now.get(key) != then.get(key)):
            raise DataError(
                f"--recover needs the settings that the run began with, but {changed} differ."
                f" Train {saved} itself, or start again with --force"
            )
