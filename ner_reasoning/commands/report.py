"""`report`: a page that shows what a model finds, and why."""

import argparse

from ner_reasoning.commands.options import add_corpus_options, positive
from ner_reasoning.corpus.options import OPTIONS
from ner_reasoning.corpus.reading import files_read
from ner_reasoning.corpus.saving import refuse_to_overwrite
from ner_reasoning.loading import load, model_files
from ner_reasoning.report.building import MOST_DOCUMENTS, Subject, write_report
from ner_reasoning.report.documents import documents_to_review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="MODEL", help="an archive or an export")
    parser.add_argument("input", metavar="INPUT", help="what `tag` takes, or any labelled corpus")
    parser.add_argument("--column", metavar="NAME", help="of the texts in a CSV or a spreadsheet")
    parser.add_argument("-o", "--output", default="report.html", help="the page")
    parser.add_argument(
        "--max-documents", type=positive, default=MOST_DOCUMENTS, help="refuse more"
    )
    parser.add_argument("--cuda-device", type=int, default=-1, help="the GPU, or -1")
    parser.add_argument("--corrections", metavar="FILE", help="rules to apply, as in `correct`")
    add_corpus_options(parser, splits=False)


def run(args: argparse.Namespace) -> None:
    refuse_to_overwrite(
        args.output,
        [*model_files(args.archive), args.corrections or "", *files_read(args.input)],
    )
    options = {name: vars(args)[name] for name in OPTIONS}
    documents = documents_to_review(args.input, args.max_documents, args.column, **options)
    tagger = load(args.archive, args.cuda_device, explain=True, corrections=args.corrections or ())
    write_report(tagger, documents, args.output, Subject(args.archive, args.input))
    print(f"{args.output}: {len(documents)} documents")
