"""`select` chooses what to label next."""

import argparse
import shlex

from ner_reasoning.commands.options import (
    MODEL,
    TEXTS,
    add_force_option,
    add_model_options,
    add_text_options,
    keywords,
    positive,
)
from ner_reasoning.labelling.selecting import select
from ner_reasoning.text.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL)
    add("texts", metavar="TEXTS", nargs="+", help=TEXTS)
    add("-n", "--count", type=positive, default=20, help="how many to choose")
    add("--whole-documents", action="store_true", help="choose documents, and not sentences")
    add("-o", "--output", metavar="OUT", default="selected.jsonl", help="the JSONL file to write")
    add(
        "--exclude",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="documents to skip, besides those that `fit` gave this model",
    )
    add_force_option(parser)
    add_model_options(parser)
    add_text_options(parser)


def run(args: argparse.Namespace) -> None:
    chosen = select(**keywords(args))
    entities = sum(len(document.entities) for document in chosen)
    size = counted(len(chosen), "document" if args.whole_documents else "sentence")
    labelled = counted(entities, "model-labelled entity", "model-labelled entities")
    print(f"{args.output}: {size}, with {labelled}")
    print(f"Next: ner-reasoning convert {shlex.quote(args.output)} tasks.json --to label-studio")
