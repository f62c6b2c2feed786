"""F1 in another case or script: python -m experiments.other_forms MODEL CORPUS FORM..."""

import argparse
from collections.abc import Callable
from functools import cache

from opencc import OpenCC

import ner_reasoning
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.text.case_and_script import recased

_FORMS: dict[str, Callable[[str], str]] = {
    "same": str,
    "upper": str.upper,
    "lower": str.lower,
    "traditional": cache(OpenCC("s2tw").convert),  # a character at a time, so no offset moves
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    parser.add_argument("forms", nargs="+", choices=_FORMS)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth document")
    args = parser.parse_args()
    tagger = ner_reasoning.load(args.model)
    for form in args.forms:
        documents = ner_reasoning.read_documents(args.corpus)[:: args.every]
        gold = [recased(document, _FORMS[form]) for document in documents]
        print(f"{form}: {100 * compare(gold, list(tagger.pipe(gold)))['overall']['f1']:.2f}")


if __name__ == "__main__":
    main()
