"""`redact` writes copies of documents with their names hidden."""

import argparse
import sys

from ner_reasoning.commands.options import (
    MODEL,
    TEXTS,
    add_force_option,
    add_model_options,
    add_tagging_options,
    add_text_options,
    add_workers_option,
    keywords,
    names,
)
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.redaction.job import STYLES, redact
from ner_reasoning.redaction.key import index_of
from ner_reasoning.redaction.second_pass import NUMBERINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=f"{MODEL}; or a labelled file with the same texts")
    add("inputs", metavar="INPUT", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", required=True, help="a folder, one file, .jsonl or -")
    add("--key", metavar="FILE", help="save what each placeholder stood for, and an index")
    add("--plan", metavar="FILE", help="save the marks for checking; if it exists, follow it")
    add(
        "--style", choices=STYLES, default=STYLES[0], help="[PER 1], █████, 张某, or invented names"
    )
    add(
        "--numbering",
        choices=NUMBERINGS,
        default=NUMBERINGS[0],
        help="`run` gives a person one placeholder in all the documents",
    )
    add(
        "--labels",
        type=names,
        help="hide only these of the model's labels: PER,ORG; or `all`, for dates and amounts too",
    )
    add("--leave", metavar="FILE", help="names that stay, such as the judges', one on each line")
    add("--no-patterns", dest="patterns", action="store_false", help="leave phone numbers and such")
    add("--keep-pictures", action="store_true", help="keep pictures, though they are not read")
    add("--as-text", action="store_true", help="write a text file for each document")
    add_workers_option(parser)
    add_tagging_options(parser, entity_ids=False)
    add_force_option(parser)
    add_model_options(parser, "cpu")
    add_text_options(parser, keeps=False)


def run(args: argparse.Namespace) -> int:
    tune_process()
    summary = redact(**keywords(args, "predictor_args"), **args.predictor_args)
    lines = summary.lines()
    if not summary.documents:
        lines.append("Nothing was written.")
    else:
        if args.key:
            lines.append(f"{args.key} and {index_of(args.key)} hold the names: keep them private.")
        lines += [summary.expectation, "A person must still check the result before it is shared."]
    print(*lines, sep="\n", file=sys.stderr)
    return int(bool(summary.refused))
