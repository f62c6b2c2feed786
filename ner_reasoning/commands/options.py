"""Defines the flags that several commands share."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from ner_reasoning.corpus.read_options import OPTIONS, Column

MODEL = (
    "a ready model (base-en, base-en-large or base-zh), a folder of `fit`, an archive or an export"
)
TEXTS = (
    "Word, PDF, scans, spreadsheets, mail, slides, HTML, text or JSONL; a folder of them; "
    "or - for JSONL on stdin"
)


def add_corpus_options(parser: argparse.ArgumentParser, splits: bool = True) -> None:
    """Adds the options of `ner_documents`, under the same names."""
    add = parser.add_argument_group("reading a corpus (what is not set is detected)").add_argument
    if splits:
        add_splitting_options(add)
    parsing: dict[str, dict[str, Any]] = {
        "token_column": {"type": _column},
        "tag_column": {"type": _column, "action": "append"},
        "position_digits": {"action": argparse.BooleanOptionalAction},
        "fields": {"type": json_object},
        "tag_names": {"type": names},
        "labels": {"type": label_map},
    }
    for name, option in OPTIONS.items():
        how = {"action": "store_true"} if option.default is False else parsing.get(name, {})
        add(f"--{name.replace('_', '-')}", help=option.metadata["help"], **how)


def add_text_options(parser: argparse.ArgumentParser, keeps: bool = True) -> None:
    """Adds the options of `Texts`, under the same names."""
    add = parser.add_argument_group("reading the texts").add_argument
    add("--encoding", help=OPTIONS["encoding"].metadata["help"])
    add("--fields", type=json_object, help=OPTIONS["fields"].metadata["help"])
    add("--column", metavar="NAME", help="of a CSV file or a spreadsheet, if it is not `text`")
    if keeps:
        add("--keep", type=names, help="keys or columns to pass on: author,date; or '*' for all")


def add_tagging_options(parser: argparse.ArgumentParser, entity_ids: bool = True) -> None:
    """Each flag adds to `args.predictor_args`, the keywords of `load`."""
    group = parser.add_argument_group("tagging")
    add = partial(group.add_argument, dest="predictor_args", action=_Update, default={})
    add(
        "--threshold",
        metavar="P",
        type=float,
        help="take whatever is at least this likely to be a name; a lower one finds more",
    )
    add("--spread", nargs=0, const=True, help="find each entity at its other mentions too")
    add(
        "--no-spread",
        nargs=0,
        const={"spread": False},
        help="do not look for a name's short forms and other mentions",
    )
    if entity_ids:
        add("--entity-ids", nargs=0, const=True, help="give the mentions of one entity one number")
    add(
        "--predictor-args",
        metavar="JSON",
        type=json_object,
        help='any tagging arguments, such as \'{"corrections": "rules.tsv"}\'',
    )


class _Update(argparse.Action):
    """Adds a dict to the one in `dest`. Any other value goes under the flag's name."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: Any = None) -> None:
        name = self.option_strings[0].lstrip("-").replace("-", "_")
        value = self.const if self.nargs == 0 else value
        given = value if isinstance(value, dict) else {name: value}
        setattr(args, self.dest, {**getattr(args, self.dest), **given})


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        help="the number of processes; by default one for each core",
    )


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace the output, whatever it now holds"
    )


def add_device_option(parser: argparse.ArgumentParser, default: str = "auto") -> None:
    parser.add_argument(
        "--device",
        "--cuda-device",
        default=default,
        help="cpu, cuda, cuda:N, or auto for a GPU if torch can use one",
    )


def add_package_option(parser: argparse.ArgumentParser) -> None:
    """Adds --include-package, which `main` acts on before the command runs."""
    parser.add_argument(
        "--include-package",
        metavar="PACKAGE",
        action="append",
        default=[],
        help="code that the model needs, and that you trust",
    )


def add_model_options(parser: argparse.ArgumentParser, device: str = "auto") -> None:
    """Adds the flags that loading a model takes."""
    add_device_option(parser, device)
    add_package_option(parser)


def add_token_options(add: Callable[..., Any]) -> None:
    """Adds those that decide, with the splitting options, which tokens a new model gets."""
    add("--abbreviations", type=names, help="more words whose stop ends no sentence: Assoc,Engrg")
    add("--keep-tokens", action="store_true", help="for a model that will be given tokens")


def add_splitting_options(add: Callable[..., Any]) -> None:
    add("--language", metavar="CODE", help="of the text, such as en, zh or de")
    add("--split-on-newline", action="store_true", help="every line break ends a sentence")


def keywords(args: argparse.Namespace, *but: str) -> dict[str, Any]:
    """Gives the flags as the arguments of the same names of the command's workflow."""
    left_out = ("run", "include_package", *but)
    return {name: value for name, value in vars(args).items() if name not in left_out}


def json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError(f"expected a JSON object, not {text!r}")
    return value


def _column(text: str) -> Column:
    return int(text) if text.lstrip("-").isdecimal() else text


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def label_map(text: str) -> dict[str, str]:
    return {name.split("=")[0]: name.split("=")[-1] for name in names(text)}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
