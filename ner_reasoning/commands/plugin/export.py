"""`export` writes a model as a folder that runs with no torch."""

import argparse
import shlex
from pathlib import Path

from ner_reasoning.commands.options import add_force_option, keywords
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.exporter.checking import f1_of
from ner_reasoning.exporter.contents import readable_text
from ner_reasoning.exporter.exporting import export
from ner_reasoning.inference.runtime.folder import export_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="ARCHIVE", help="or the folder of `fit` that holds it")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="a folder")
    parser.add_argument("--int8", action="store_true", help="quantise the transformer")
    parser.add_argument(
        "--dev", metavar="FILE", help="labelled documents, on which to compare the two models' F1"
    )
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    gold = read_documents(args.dev) if args.dev else []
    tokens, difference, same = export(**keywords(args, "dev"))
    megabytes = sum(file.stat().st_size for file in export_files(args.output)) / 1e6
    outcome = f"no tag's probability differs from the archive's by more than {difference:.1g}"
    if args.int8:
        outcome = f"{same:.1%} have the archive's tag"
        outcome += "" if gold else "; --dev FILE shows what that does to F1 on your documents"
    print(f"{args.output}: {megabytes:,.1f} MB. On {tokens:,} tokens, {outcome}.")
    if gold:
        before, after = (100 * f1_of(model, gold) for model in (args.archive, args.output))
        print(f"F1 on {args.dev}: {before:.1f} with the archive, {after:.1f} with the export.")
    print(f"Whoever gets it can read: {'; '.join(readable_text(args.output))}.")
    print(f"Next: ner-reasoning serve {shlex.quote(str(args.output))}")
