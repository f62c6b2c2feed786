"""What splitting costs: python -m experiments.raw_text CORPUS MODEL..., for a corpus of tokens."""

import re
import sys
import textwrap
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, groupby

import ner_reasoning
from ner_reasoning import Document
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.text.splitting import Splitter


def _wrapped(text: str) -> str:
    lines = text.split("\n")
    filled = (textwrap.fill(x, 60, break_long_words=False, break_on_hyphens=False) for x in lines)
    return "\n".join(filled)


# None of them moves an offset.
_FORMS: dict[str, Callable[[str], str]] = {
    "raw": str,
    "one line": lambda text: re.sub("\n", " ", text),
    "wrapped": _wrapped,
}


def _our_tokens(document: Document) -> Document:
    """With the corpus's sentence ends, to tell what the tokens cost from what the ends cost."""
    ours = Splitter().as_raw(document).sentences or []
    lines = groupby(chain(*ours), key=lambda token: document.text.count("\n", 0, token[0]))
    return replace(document, sentences=[list(tokens) for _, tokens in lines])


def main(corpus: str, *models: str) -> None:
    gold = ner_reasoning.read_documents(corpus)
    inputs = {"tokens": gold, "our tokens": list(map(_our_tokens, gold))}
    for name, change in _FORMS.items():
        inputs[name] = [Document(change(document.text)) for document in gold]
    for model in models:
        tagger = ner_reasoning.load(model)
        tune_process()
        for name, documents in inputs.items():
            pairs = zip(gold, tagger.pipe(documents), strict=True)
            found = [replace(document, entities=tagged.entities) for document, tagged in pairs]
            print(f"{model}, {name}: {100 * compare(gold, found)['overall']['f1']:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
