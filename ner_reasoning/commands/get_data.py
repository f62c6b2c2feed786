"""`get-data` downloads a public corpus into NER_DATA."""

import argparse

from ner_reasoning.corpus.downloading import GITHUB, get_data
from ner_reasoning.corpus.public_corpora import LICENSED, PUBLIC


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=[*PUBLIC, *LICENSED], help="%(choices)s")
    parser.add_argument("--mirror", default=GITHUB, help="a base URL")


def run(args: argparse.Namespace) -> None:
    if corpus := PUBLIC.get(args.name):
        print(f"{args.name}: labelled by {corpus.labelled_by}. Terms: {corpus.terms}.")
    print(*get_data(args.name, args.mirror), sep="\n")
