"""`report`: a page that shows what a model finds, and why."""

import argparse
from typing import Any

from ner_reasoning.commands.options import add_command, add_corpus_options, positive, read_options
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.reading import files_read, read_source
from ner_reasoning.corpus.writing import refuse_to_overwrite
from ner_reasoning.predictors.tagger import load_predictor
from ner_reasoning.report.building import write_report


def add_parser(subparsers: Any) -> None:
    summary = "Write a page that shows what a model finds in some documents, and why."
    parser = add_command(subparsers, "report", summary, "model.tar.gz dev.jsonl -o report.html")
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument("input", metavar="INPUT", help="JSONL to tag, or any labelled corpus")
    parser.add_argument("-o", "--output", default="report.html", help="the page")
    parser.add_argument("--max-documents", type=positive, default=2000, help="refuse more")
    parser.add_argument("--cuda-device", type=int, default=-1, help="the GPU, or -1")
    add_corpus_options(parser, splits=False)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    refuse_to_overwrite(args.output, [args.archive, *files_read(args.input)])
    documents = read_source(args.input, Source(read_options(args)))
    if len(documents) > args.max_documents:
        raise DataError(
            f"{args.input}: {len(documents):,} documents would make a very large page; give fewer,"
            " or raise --max-documents"
        )
    write_report(
        load_predictor(args.archive, args.cuda_device, explain=True), documents, args.output
    )
    print(f"{args.output}: {len(documents)} documents")
