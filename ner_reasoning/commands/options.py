"""Flags that several commands share."""

import argparse
import json
from dataclasses import fields
from typing import Any

from ner_reasoning.corpus.formats.source import Column, ReadOptions
from ner_reasoning.corpus.splitting import LANGUAGES, Splitter


def add_command(subparsers: Any, name: str, summary: str, example: str) -> argparse.ArgumentParser:
    epilog = f"example: ner-reasoning {name} {example}"
    return subparsers.add_parser(name, help=summary, description=summary, epilog=epilog)


def add_corpus_options(parser: argparse.ArgumentParser, splits: bool = True) -> None:
    """The options of `ner_documents`, under the same names."""
    add = parser.add_argument_group("reading a corpus (what is not set is detected)").add_argument
    if splits:
        add("--language", choices=LANGUAGES, help="how raw text is split")
        add("--split-on-newline", action="store_true", help="a line break ends a sentence")
    add("--encoding", help="for a file that is not UTF-8 and has no BOM, such as gb18030")
    add("--token-column", type=_column, help="a number from 0, or a header's name")
    add("--tag-column", type=_column, action="append", help="likewise; repeat it for several")
    add(
        "--position-digits",
        action=argparse.BooleanOptionalAction,
        help="each character is followed by its position in its word, as in Weibo",
    )
    add("--fields", type=json_object, help='other JSON keys, such as \'{"text": "body"}\'')
    add("--tag-names", type=_names, help="the names of numbered tags: O,B-PER,I-PER")
    add("--group-by", metavar="KEY", help="join rows with the same value into a document")
    add("--labels", type=_labels, help="the labels to keep or rename: ORG,PERSON=PER")
    add("--strict", action="store_true", help="refuse ill-formed tags")
    add("--skip-bad-records", action="store_true", help="skip and list them")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})


def splitter(args: argparse.Namespace) -> Splitter:
    return Splitter(args.language, args.split_on_newline)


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


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _labels(text: str) -> dict[str, str]:
    return {name.split("=")[0]: name.split("=")[-1] for name in _names(text)}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
