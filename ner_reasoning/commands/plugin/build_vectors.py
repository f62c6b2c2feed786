"""`build-vectors` makes character and word vectors from a Hugging Face encoder."""

import argparse
from pathlib import Path

from ner_reasoning.commands.options import add_force_option, keywords, positive
from ner_reasoning.fitting.vectors import build_vectors
from ner_reasoning.text.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", metavar="WORDS", help="a word list")
    add("-o", "--output", type=Path, required=True, help="a folder")
    add("--model", default="google-bert/bert-base-chinese", help="a name on the hub, or a folder")
    add("--layer", type=positive, default=6, help="whose mean over a word is its vector")
    add("--character-dim", type=positive, default=100, help="after PCA")
    add("--word-dim", type=positive, default=50, help="after PCA")
    add("--prefix", default="zh", help="of the two files' names")
    add("--encoding", help="of the word list, if it is not UTF-8")
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    for file, count in build_vectors(**keywords(args)).items():
        print(f"{file}: {counted(count, 'vector')}")
