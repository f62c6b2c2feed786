"""Runs AllenNLP's own commands, with this plugin loaded."""

import argparse
import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from allennlp.commands import Subcommand
from allennlp.common import Params
from allennlp.common.params import parse_overrides
from allennlp.common.plugins import discover_plugins
from allennlp.common.util import install_sigterm_handler
from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.commands.options import add_force_option, add_package_option
from ner_reasoning.commands.plugin.error_messages import message_for
from ner_reasoning.corpus.reading import files_read
from ner_reasoning.files.saving import check_output
from ner_reasoning.fitting.archiving import anonymise
from ner_reasoning.fitting.run_folder import ARCHIVE
from ner_reasoning.model_paths import model_files, model_path
from ner_reasoning.predictors.archive import unpacked
from ner_reasoning.predictors.plugins import import_named_parts, without_nltk_download
from ner_reasoning.predictors.torch_devices import choose_device
from ner_reasoning.registration import include_packages
from ner_reasoning.text.errors import DataError, PathOrStr


def add_parser(subparsers: Any, name: str) -> argparse.ArgumentParser:
    if name not in Subcommand.list_available():
        raise DataError(f"there is no command `{name}`; --help lists them")
    parser = Subcommand.by_name(name)().add_subparser(subparsers)
    parser.set_defaults(command=name)
    add_package_option(parser)
    if name in ("train", "evaluate", "predict"):
        parser.add_argument("--device", help="cpu, cuda, cuda:N, or auto")
    if name in ("evaluate", "predict"):
        add_force_option(parser)
    return parser


def check_outputs(args: argparse.Namespace, more_inputs: Sequence[PathOrStr] = ()) -> None:
    """Applies our rule to the outputs of `predict` and `evaluate`, which AllenNLP just opens."""
    for flag in ("output_file", "predictions_output_file"):
        if args.command in ("evaluate", "predict") and (outputs := vars(args).get(flag)):
            inputs: list[PathOrStr] = [*model_files(args.archive_file), *more_inputs]
            for path in _paths(args.input_file):
                inputs += files_read(path) if path != "-" and "://" not in path else []
            for output in _paths(outputs) if args.command == "evaluate" else [outputs]:
                check_output(output, inputs, args.force)


def _paths(flag: str) -> list[str]:
    """`evaluate` takes several files, between commas."""
    return [flag] if Path(flag).exists() else flag.split(",")


def cuda_device_of(args: argparse.Namespace) -> int:
    return choose_device(args.device or args.cuda_device)


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(
        format="%(asctime)s - %(levelname)s - %(name)s - %(message)s",
        level=logging.INFO,
        force=True,
    )
    install_sigterm_handler()
    try:
        check_outputs(args)
        with without_nltk_download():
            _run(args)
    except (TypeError, ValueError) as error:
        # A part refuses a bad setting with one of these. The author of a part needs the traceback.
        if isinstance(error, DataError) or set(args.include_package) - {"ner_reasoning"}:
            raise
        raise DataError(message_for(error) or f"a setting is at fault: {error}") from None
    return 0


def _run(args: argparse.Namespace) -> None:
    with ExitStack() as stack:
        config = getattr(args, "param_path", None)
        if "archive_file" in args:
            args.archive_file = str(stack.enter_context(unpacked(model_path(args.archive_file))))
            config = Path(args.archive_file, CONFIG_NAME)
        else:  # An archive may have come with a plugins file, but a config is the user's.
            include_packages(discover_plugins())
        if args.command in ("evaluate", "predict"):
            args.cuda_device = cuda_device_of(args)
        elif args.command == "train":
            _choose_training_device(args)
        if config:
            settings = Params.from_file(config, getattr(args, "overrides", "")).as_dict(quiet=True)
            _check_training(settings, args)
            import_named_parts([settings, getattr(args, "predictor", None)])
        args.include_package.append("ner_reasoning")  # A distributed run's processes need it.
        args.func(args)
    if args.command == "train" and (archive := Path(args.serialization_dir, ARCHIVE)).exists():
        anonymise(archive)


def _choose_training_device(args: argparse.Namespace) -> None:
    """Left to itself, the trainer takes GPU 0 wherever one is counted, whether or not it works."""
    settings = Params.from_file(args.param_path, args.overrides).as_dict(quiet=True)
    is_configured = "distributed" in settings or "cuda_device" in settings.get("trainer", {})
    if args.device is None and (is_configured or not torch.cuda.device_count()):
        return
    device = choose_device(args.device or "auto")
    if args.device or device != 0:
        overrides = {**parse_overrides(args.overrides), "trainer.cuda_device": device}
        args.overrides = json.dumps(overrides)


def _check_training(settings: dict[str, Any], args: argparse.Namespace) -> None:
    """Refuses the settings that AllenNLP would only trip over."""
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
