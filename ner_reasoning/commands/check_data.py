"""`check-data`: what is in a corpus, and what may be wrong with it."""

import argparse
import json
from itertools import zip_longest
from typing import Any

from ner_reasoning.commands.options import (
    add_corpus_options,
    add_device_option,
    add_token_options,
    keywords,
)
from ner_reasoning.evaluation.check_data import check_data
from ner_reasoning.text.splitting.choices import FINER

_SHOWN_DISPUTES = 20
_FINDINGS = {
    "repairs": "ill-formed entities were repaired",
    "skipped": "records were skipped",
    "unreachable": "entities are off token borders or cross a sentence end: no model finds them",
    "nested_in_label": "entities lie inside others, too rarely for `fit` to learn them",
    "length_outliers": "sentences are unusually long",
    "duplicates": "documents repeat another of this file",
    "shared": "documents are also in an earlier file",
    "inconsistent": "strings are labelled in more than one way within a document",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a file, a folder or a quoted glob"
    )
    parser.add_argument("--lexicon", metavar="FILE", help="report how much this word list covers")
    parser.add_argument("--vectors", metavar="FILE", help="report how much these vectors cover")
    parser.add_argument(
        "--model",
        metavar="ENCODER",
        nargs="?",
        const=True,
        help="train three models, and rank the labels that they dispute; as --encoder of `fit`",
    )
    parser.add_argument("--json", action="store_true", help="print a list with one object a file")
    add_token_options(parser.add_argument)
    add_device_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    reports = check_data(**keywords(args, "json"))
    if args.json:
        print(json.dumps(reports, ensure_ascii=False, indent=2))
    else:
        print("\n\n".join(map(_describe, reports)))


def _describe(report: dict[str, Any]) -> str:
    counts = (f"{report[key]:,} {key}" for key in ("documents", "sentences", "tokens", "entities"))
    lines = [
        f"{report['file']} ({', '.join(filter(None, (report['format'], report['scheme'])))})",
        ", ".join(counts),
        ", ".join(f"{label} {count:,}" for label, count in report["labels"].items()) or "no labels",
        f"{report['repeated_mentions']:.0%} of mentions repeat an earlier one of their document",
    ]
    lines += [f"so that entities are in reach, {FINER[way]}" for way in report["finer"]]
    if report["lost_to_overlap"]:
        lines.append(
            f"without label groups, longer entities hide these: {report['lost_to_overlap']};"
            f" `fit` takes the groups {report['label_groups']}"
        )
    for key, subject in (
        ("lexicon_coverage", "the lexicon covers"),
        ("vector_coverage", "the vectors cover"),
    ):
        if report[key]:
            shares = (f"{share:.1%} of {unit}" for unit, share in report[key].items())
            lines.append(f"{subject} {' and '.join(shares)}")
    for key, meaning in _FINDINGS.items():
        if report[key]["count"]:
            lines.append(f"{report[key]['count']:,} {meaning}")
            pairs = zip_longest(report[key]["examples"], report[key].get("places", []))
            lines += [f"  {example} ({at})" if at else f"  {example}" for example, at in pairs]
    if "disputed" in report:
        lines.append(f"{len(report['disputed']):,} places are disputed; --json lists them all")
        lines += map(_describe_dispute, report["disputed"][:_SHOWN_DISPUTES])
    return "\n  ".join(lines)


def _describe_dispute(row: dict[str, Any]) -> str:
    gold, model = (
        f"{entity['text']!r} {entity['label']}" if entity else "nothing"
        for entity in (row["gold"], row["model"])
    )
    where = f"{row['document']} at {(row['gold'] or row['model'])['start']}"
    return f"  {row['confidence']:.3f} {where}: {gold}, but the model has {model}: {row['context']}"
