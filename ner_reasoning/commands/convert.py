"""`convert`: any corpus in another format."""

import argparse
from pathlib import Path

from ner_reasoning.commands.options import add_corpus_options, add_force_option, keywords
from ner_reasoning.converting import FORMATS, convert
from ner_reasoning.corpus.formats.label_studio import labelling_config_of
from ner_reasoning.corpus.tags import SCHEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="IN", help="a file, a folder or a quoted glob")
    parser.add_argument("output", metavar="OUT", help="a file; for brat, a folder")
    parser.add_argument(
        "--to", choices=FORMATS, help="by default, by OUT's ending (.jsonl, .spacy, .csv or /)"
    )
    parser.add_argument(
        "--as-predictions",
        action=argparse.BooleanOptionalAction,
        help="for Label Studio: tasks still to review; by default, those that a model labelled",
    )
    parser.add_argument(
        "--scheme", choices=SCHEMES, default="IOB2", type=str.upper, help="the tags of columns"
    )
    add_force_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    documents = convert(**keywords(args))
    entities = sum(len(document.entities) for document in documents)
    print(f"{args.output}: {len(documents)} documents, {entities} entities")
    if args.to == "label-studio":
        print(f"The project's labelling config is {labelling_config_of(Path(args.output))}")
