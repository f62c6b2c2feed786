"""Writes what Presidio finds in a corpus, with its own recognisers, with ours, or with both.

    python -m experiments.presidio_spans business/english.jsonl.gz both > found.jsonl
    business/score.py business/english.jsonl.gz found.jsonl

Presidio's own recognisers need spaCy's `en_core_web_lg`.
"""

import argparse
import json

from presidio_analyzer import AnalyzerEngine

from ner_reasoning import read_documents
from ner_reasoning.integrations.presidio import recognizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("recognisers", choices=("own", "ours", "both"))
    parser.add_argument("--model", default="base-en")
    args = parser.parse_args()
    analyzer = AnalyzerEngine()
    if args.recognisers == "ours":
        analyzer.registry.recognizers = []
    if args.recognisers != "own":
        analyzer.registry.add_recognizer(recognizer(args.model))
    for document in read_documents(args.corpus):
        results = analyzer.analyze(document.text, "en")
        spans = [{"start": result.start, "end": result.end} for result in results]
        print(json.dumps({"id": document.id, "entities": spans}))


if __name__ == "__main__":
    main()
