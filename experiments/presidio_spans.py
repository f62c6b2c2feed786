"""Presidio's finds in a JSONL corpus, as a labelled file for `experiments.redaction`.

Without --add or --only it imports nothing of ours, and runs in an environment of its own:

    python experiments/presidio_spans.py CORPUS OUT [--organisations | --spacy]
"""

import argparse
import gzip
import json
import os
from typing import Any

# Otherwise checking an e-mail address downloads the list of public suffixes.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

_NAMES = ("PERSON", "ORG", "GPE", "LOC", "FAC")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("output")
    parser.add_argument(
        "--organisations", action="store_true", help="which Presidio leaves out by default"
    )
    parser.add_argument("--add", metavar="MODEL", help="one of ours, beside Presidio's recognisers")
    parser.add_argument("--only", metavar="MODEL", help="one of ours, in their place")
    parser.add_argument("--spacy", action="store_true", help="the names of its spaCy model alone")
    args = parser.parse_args()
    engine: Any = NlpEngineProvider().create_engine()
    if args.organisations:
        engine.ner_model_configuration.labels_to_ignore.remove("ORGANIZATION")
    analyzer = AnalyzerEngine(nlp_engine=engine)
    if args.add or args.only:
        from ner_reasoning.integrations.presidio import recognizer

        if args.only:
            analyzer.registry.recognizers = []
        analyzer.registry.add_recognizer(recognizer(args.add or args.only))
    with gzip.open(args.corpus, "rt", encoding="utf-8") as lines, open(args.output, "w") as output:
        for row in map(json.loads, lines):
            if args.spacy:
                names = engine.nlp["en"](row["text"]).ents
                spans = [(n.start_char, n.end_char, n.label_) for n in names if n.label_ in _NAMES]
            else:
                found = analyzer.analyze(row["text"], language="en")
                spans = [(each.start, each.end, each.entity_type) for each in found]
            entities = [{"start": start, "end": end, "label": label} for start, end, label in spans]
            print(
                json.dumps({"id": row["id"], "text": row["text"], "entities": entities}),
                file=output,
            )


if __name__ == "__main__":
    main()
