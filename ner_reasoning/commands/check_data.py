"""`check-data` reports what is in a corpus, and what may be wrong with it."""

import argparse
import json
from itertools import zip_longest
from typing import Any, Optional, Union

from ner_reasoning.commands.options import (
    add_corpus_options,
    add_device_option,
    add_token_options,
    keywords,
)
from ner_reasoning.corpus.reading import listed
from ner_reasoning.evaluation.data_checks import corpus_reports
from ner_reasoning.registration import missing_for_plugin
from ner_reasoning.text.errors import DataError, PathOrStr, Paths
from ner_reasoning.text.splitting.choices import FINER
from ner_reasoning.text.wording import counted

_SHOWN_DISPUTES = 20
# These are the singular, the plural, and the rest of each message.
_PROBLEMS = {
    "repairs": ("ill-formed entity was", "ill-formed entities were", "repaired"),
    "skipped": ("record was", "records were", "skipped"),
    "unreachable": (
        "entity is",
        "entities are",
        "off token borders or across a sentence end, where no model finds them",
    ),
    "nested_in_label": ("entity lies", "entities lie", "inside others, too rarely to be learned"),
    "length_outliers": ("sentence is", "sentences are", "unusually long"),
    "duplicates": ("document repeats", "documents repeat", "another of this file"),
    "shared": ("document is", "documents are", "also in an earlier file"),
    "inconsistent": ("string is", "strings are", "labelled in more than one way within a document"),
}


def check_data(
    files: Paths,
    *,
    lexicon: Optional[PathOrStr] = None,
    vectors: Optional[PathOrStr] = None,
    model: Union[bool, PathOrStr, None] = None,
    device: Union[str, int] = "auto",
    **options: Any,
) -> list[dict[str, Any]]:
    """Gives one report for each file. It takes the flags' names."""
    files = listed(files)
    reports = corpus_reports(files, lexicon=lexicon, vectors=vectors, **options)
    if not model:
        return reports
    if advice := missing_for_plugin("--model"):
        raise DataError(advice)
    from ner_reasoning.fitting.cross_check import cross_check

    disputed = cross_check(files, model, device=device, **options)
    return [{**report, "disputed": disputed[report["file"]]} for report in reports]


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
    counts = [counted(report[f"{noun}s"], noun) for noun in ("document", "sentence", "token")]
    counts.append(counted(report["entities"], "entity", "entities"))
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
    for key, (one, several, meaning) in _PROBLEMS.items():
        if report[key]["count"]:
            lines.append(f"{counted(report[key]['count'], one, several)} {meaning}")
            pairs = zip_longest(report[key]["examples"], report[key].get("places", []))
            lines += [f"  {example} ({at})" if at else f"  {example}" for example, at in pairs]
    if "disputed" in report:
        places = counted(len(report["disputed"]), "place is", "places are")
        lines.append(f"{places} disputed; --json lists them all")
        lines += map(_describe_dispute, report["disputed"][:_SHOWN_DISPUTES])
    return "\n  ".join(lines)


def _describe_dispute(row: dict[str, Any]) -> str:
    gold, model = (
        f"{entity['text']!r} {entity['label']}" if entity else "nothing"
        for entity in (row["gold"], row["model"])
    )
    where = f"{row['document']} at {(row['gold'] or row['model'])['start']}"
    return f"  {row['confidence']:.3f} {where}: {gold}, but the model has {model}: {row['context']}"
