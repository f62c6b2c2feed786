"""`init-config`: a config that fits the user's own files."""

import argparse
from pathlib import Path

from ner_reasoning.commands.options import add_corpus_options, keywords
from ner_reasoning.workflows.recipe import init_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--train", metavar="FILE", required=True, help="the labelled documents")
    parser.add_argument("--dev", metavar="FILE", help="by default, a tenth of --train")
    parser.add_argument("--lexicon", metavar="FILE", help="a word list, or word vectors")
    parser.add_argument("--vectors", metavar="FILE", help="of words; for Chinese, of characters")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the config to write")
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    init_config(**keywords(args))
    print(
        f"Wrote {args.output}. Next: ner-reasoning train {args.output} -s runs/{args.output.stem}"
    )
