"""`convert`: any corpus to JSONL or to columns."""

import argparse
import logging
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import add_command, add_corpus_options, read_options, splitter
from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.reading import files_read, has_json_suffix, read_source
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.corpus.writing import column_lines, jsonl_lines, refuse_to_overwrite, write_file

logger = logging.getLogger(__name__)


def add_parser(subparsers: Any) -> None:
    parser = add_command(
        subparsers, "convert", "Convert a corpus to JSONL or to columns.", "brat/ train.jsonl"
    )
    parser.add_argument("input", metavar="IN", help="a file, a folder or a quoted glob")
    parser.add_argument("output", metavar="OUT", help="JSONL if it ends in .jsonl, else columns")
    parser.add_argument(
        "--scheme", choices=SCHEMES, default="IOB2", type=str.upper, help="the tags of columns"
    )
    add_corpus_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    refuse_to_overwrite(args.output, files_read(args.input))
    documents = read_source(args.input, Source(read_options(args)))
    if has_json_suffix(Path(args.output)):
        if args.language == "zh":
            documents = [d if d.sentences is None else splitter(args)(d) for d in documents]
        write_file(args.output, jsonl_lines(documents))
    else:
        documents = [
            splitter(args)(d) if d.sentences is None or args.language else d for d in documents
        ]
        misfits = sum(len(align(d.entities, d.sentences or [])[1]) for d in documents)
        if misfits:
            logger.warning("tokens were cut or sentences joined to fit %d entities", misfits)
        write_file(args.output, column_lines(documents, args.scheme))
    entities = sum(len(document.entities) for document in documents)
    print(f"{args.output}: {len(documents)} documents, {entities} entities")
