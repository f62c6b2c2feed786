"""`convert`: any corpus to JSONL or to columns."""

import argparse

from ner_reasoning.commands.options import add_corpus_options, keywords
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.workflows.convert import convert


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="IN", help="a file, a folder or a quoted glob")
    parser.add_argument("output", metavar="OUT", help="JSONL if it ends in .jsonl, else columns")
    parser.add_argument(
        "--scheme", choices=SCHEMES, default="IOB2", type=str.upper, help="the tags of columns"
    )
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    documents = convert(**keywords(args))
    entities = sum(len(document.entities) for document in documents)
    print(f"{args.output}: {len(documents)} documents, {entities} entities")
