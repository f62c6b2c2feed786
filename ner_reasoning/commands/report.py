"""`report`: a page that shows what a model finds, and why."""

import argparse

from ner_reasoning.commands.options import add_corpus_options, positive
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.options import OPTIONS
from ner_reasoning.corpus.reading import files_read, read_documents
from ner_reasoning.corpus.saving import refuse_to_overwrite
from ner_reasoning.report.building import MOST_DOCUMENTS, write_report
from ner_reasoning.workflows.loading import load, model_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="MODEL", help="an archive or an export")
    parser.add_argument("input", metavar="INPUT", help="JSONL to tag, or any labelled corpus")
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
    documents = read_documents(args.input, **{name: vars(args)[name] for name in OPTIONS})
    if len(documents) > args.max_documents:
        raise DataError(
            f"{args.input}: {len(documents):,} documents would make a very large page; give fewer,"
            " or raise --max-documents"
        )
    write_report(
        load(args.archive, args.cuda_device, explain=True, corrections=args.corrections or ()),
        documents,
        args.output,
    )
    print(f"{args.output}: {len(documents)} documents")
