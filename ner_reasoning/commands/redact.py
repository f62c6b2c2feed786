"""`redact`: copies of documents with their names hidden."""

import argparse
import sys

from ner_reasoning.commands.options import (
    TEXTS,
    add_device_option,
    add_force_option,
    add_package_option,
    add_tagging_options,
    add_text_options,
    names,
)
from ner_reasoning.files.office.left_out import KEPT_PICTURE
from ner_reasoning.redaction.job import Summary, redact
from ner_reasoning.redaction.placeholders import STYLES

_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model, or a labelled file with the same texts")
    add("inputs", metavar="INPUT", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", required=True, help="a folder, .jsonl, .docx, .txt or -")
    add("--key", metavar="FILE", help="save what each placeholder and number stood for")
    add("--style", choices=STYLES, default=STYLES[0], help="[PER 1], █████, or in Chinese 张某")
    add("--labels", type=names, help="hide only these: PER,ORG")
    add("--leave", metavar="FILE", help="names that stay, such as the judges', one on each line")
    add("--no-patterns", action="store_true", help="leave e-mail addresses, phone numbers and such")
    add("--no-pictures", action="store_true", help="remove a Word file's pictures")
    add_tagging_options(parser)
    add_force_option(parser)
    add_device_option(parser, "cpu")
    add_package_option(parser)
    add_text_options(parser, keeps=False)


def run(args: argparse.Namespace) -> int:
    summary = redact(
        args.model,
        args.inputs,
        args.output,
        key=args.key,
        style=args.style,
        labels=args.labels,
        leave=args.leave,
        patterns=not args.no_patterns,
        pictures=not args.no_pictures,
        force=args.force,
        encoding=args.encoding,
        fields=args.fields,
        column=args.column,
        device=args.device,
        **args.predictor_args,
    )
    print(*_report(summary), sep="\n", file=sys.stderr)
    return int(bool(summary.refused))


def _report(summary: Summary) -> list[str]:
    refused = list(summary.refused.items())[:_MOST_LISTED]
    lines = [f"document {number} is refused: {cause}" for number, cause in refused]
    by_label = ", ".join(f"{label} {count:,}" for label, count in summary.hidden.most_common())
    lines.append(
        f"{summary.documents:,} documents redacted, {len(summary.refused):,} refused;"
        f" {summary.hidden.total():,} mentions hidden" + (f": {by_label}" if by_label else "")
    )
    for note, counts in summary.notes.items():
        numbers = ", ".join(map(str, list(counts)[:_MOST_LISTED]))
        more = " and more" if len(counts) > _MOST_LISTED else ""
        lines.append(f"{note}: {sum(counts.values()):,}, in document {numbers}{more}")
    if KEPT_PICTURE.plural in summary.notes:
        lines.append("Pictures are not read: see --no-pictures.")
    return [
        *lines,
        summary.expectation,
        "A person must still check the result before it is shared.",
    ]
