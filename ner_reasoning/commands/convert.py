"""The `convert` command writes any corpus in another format."""

import argparse
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import add_corpus_options, add_force_option, keywords
from ner_reasoning.corpus.converting import FORMATS, convert_corpus
from ner_reasoning.corpus.formats.label_studio_tasks import labelling_config_of
from ner_reasoning.corpus.tags import SCHEMES
from ner_reasoning.files.saving import refuse_other_format
from ner_reasoning.names import index
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr
from ner_reasoning.text.wording import counted


def convert(corpus: PathOrStr, output: PathOrStr, **options: Any) -> list[Document]:
    """Writes a corpus in another format, and returns its documents. It takes the flags' names."""
    if options.get("to") == "entities":
        refuse_other_format(output, index.ENDINGS)
    return convert_corpus(corpus, output, index.write_index, **options)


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
    entities = counted(sum(len(document.entities) for document in documents), "entity", "entities")
    print(f"{args.output}: {counted(len(documents), 'document')}, {entities}")
    if args.to == "label-studio":
        print(f"The project's labelling config is {labelling_config_of(Path(args.output))}")
