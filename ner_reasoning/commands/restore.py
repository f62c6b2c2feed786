"""`restore` puts the names of a key back into a file."""

import argparse
import sys

from ner_reasoning.commands.options import add_force_option, keywords
from ner_reasoning.redaction.restored_files import restore_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="KEY", help="what `redact --key` or a Redactor saved")
    add("file", metavar="INPUT", help="a redacted copy, edited or not, or any text about it; or -")
    add("-o", "--output", metavar="OUT", default="-", help="a file of the same kind, .txt or -")
    add("--document", metavar="N", type=int, help="the `id` in the key of the one that is meant")
    add("--encoding", help="of a text that is not UTF-8")
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    counts = restore_file(**keywords(args))
    sentences = [f"{kind.sentence(count)}." for kind, count in counts.items()]
    print(*sentences or ["No placeholder was found."], sep="\n", file=sys.stderr)
