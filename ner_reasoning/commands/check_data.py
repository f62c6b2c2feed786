"""`check-data`: what is in a corpus, and what may be wrong with it."""

import argparse
import json
from typing import Any

from tqdm import tqdm

from ner_reasoning.commands.options import add_command, add_corpus_options, read_options, splitter
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.reading import read_source
from ner_reasoning.corpus.survey import findings, fingerprint, name_of, survey
from ner_reasoning.lexicon.coverage import lexicon_coverage, read_words, vector_coverage

_FINDINGS = {
    "repairs": "ill-formed entities were repaired",
    "skipped": "records were skipped",
    "unreachable": "entities are off token borders or cross a sentence end: no model finds them",
    "length_outliers": "sentences are unusually long",
    "duplicates": "documents repeat another of this file",
    "shared": "documents are also in an earlier file",
    "inconsistent": "strings are labelled in more than one way within a document",
}


def add_parser(subparsers: Any) -> None:
    summary = "Count what corpora hold, and list what may be wrong with them."
    parser = add_command(subparsers, "check-data", summary, "train.jsonl dev.jsonl")
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a file, a folder or a quoted glob"
    )
    parser.add_argument("--lexicon", metavar="FILE", help="report how much this word list covers")
    parser.add_argument("--vectors", metavar="FILE", help="report how much these vectors cover")
    parser.add_argument("--json", action="store_true", help="print a list with one object a file")
    add_corpus_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    lexicon, vectors = (
        read_words(p, args.encoding) if p else None for p in (args.lexicon, args.vectors)
    )
    reports = []
    seen: dict[str, str] = {}
    for path in tqdm(args.files, unit="file", disable=None, leave=False):
        source = Source(read_options(args))
        as_read = read_source(path, source)
        documents = list(map(splitter(args), as_read))
        # A file's own tokens are counted, though a Chinese model will see their characters.
        own = [a.sentences or b.sentences or [] for a, b in zip(as_read, documents, strict=True)]
        report = {
            "file": path,
            "format": source.format,
            "scheme": source.scheme,
            "documents": len(documents),
            "sentences": sum(map(len, own)),
            "tokens": sum(len(sentence) for sentences in own for sentence in sentences),
            "entities": sum(len(document.entities) for document in documents),
            **survey(documents),
            "repairs": findings(source.repairs),
            "skipped": findings(source.skipped),
            "shared": findings(
                [
                    f"{name_of(document, number)} is also in {seen[fingerprint(document)]}"
                    for number, document in enumerate(documents, start=1)
                    if fingerprint(document) in seen
                ]
            ),
            "lexicon_coverage": lexicon and lexicon_coverage(documents, lexicon),
            "vector_coverage": vectors and vector_coverage(documents, vectors),
        }
        seen = {**dict.fromkeys(map(fingerprint, documents), path), **seen}
        reports.append(report)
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
    if report["lost_to_overlap"]:
        lines.append(
            f"without label groups, longer entities hide these: {report['lost_to_overlap']}"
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
            lines += [f"  {example}" for example in report[key]["examples"]]
    return "\n  ".join(lines)
