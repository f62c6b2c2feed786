"""`report` writes a page that shows what a model finds, and why."""

import argparse

from ner_reasoning.commands.options import (
    MODEL,
    add_corpus_options,
    add_force_option,
    add_model_options,
    positive,
)
from ner_reasoning.corpus.read_options import OPTIONS
from ner_reasoning.corpus.reading import files_read
from ner_reasoning.files.saving import check_output, refuse_other_format
from ner_reasoning.loading import load
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.wording import counted
from ner_reasoning.web.report.documents import documents_to_review
from ner_reasoning.web.report.report_page import MAX_DOCUMENTS, Subject, write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="MODEL", help=MODEL)
    parser.add_argument("input", metavar="INPUT", help="what `tag` takes, or any labelled corpus")
    parser.add_argument("--column", metavar="NAME", help="of the texts in a CSV or a spreadsheet")
    parser.add_argument("-o", "--output", default="report.html", help="the page")
    parser.add_argument("--max-documents", type=positive, default=MAX_DOCUMENTS, help="refuse more")
    parser.add_argument("--corrections", metavar="FILE", help="rules to apply, as in `correct`")
    add_force_option(parser)
    add_model_options(parser, "cpu")
    add_corpus_options(parser, splits=False)


def run(args: argparse.Namespace) -> None:
    refuse_other_format(args.output, (".html", ".htm"))
    inputs = [*model_files(args.archive), args.corrections or "", *files_read(args.input)]
    options = {name: vars(args)[name] for name in OPTIONS}
    check_output(args.output, inputs, args.force)
    documents = documents_to_review(args.input, args.max_documents, args.column, **options)
    rules = args.corrections or ()
    tagger = load(args.archive, device=args.device, explain=True, corrections=rules)
    write_report(tagger, documents, args.output, Subject(args.archive, args.input))
    print(f"{args.output}: {counted(len(documents), 'document')}")
