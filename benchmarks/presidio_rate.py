"""Compares the words that `base-en`, Presidio and spaCy read in a CPU second, on one core.

PYTHON is that of an environment with presidio-analyzer and en_core_web_lg. Each round is a new
process, which warms up on other text, so that no cache has seen the corpus.
"""

import json
import os
import subprocess
import sys
from statistics import median

from ner_reasoning import read_documents
from ner_reasoning.shipped import shipped

_TIMING = """
import json, sys, time
{load}
warm_up, texts = json.load(sys.stdin)
list(map(find, warm_up))
started = time.process_time()
list(map(find, texts))
print(time.process_time() - started)
"""
_PRESIDIO = """
from presidio_analyzer import AnalyzerEngine
engine = AnalyzerEngine()
find = lambda text: engine.analyze(text, language="en")
"""
_SPACY = "import spacy; find = spacy.load('en_core_web_lg', enable='ner')"
_TAG = "import ner_reasoning; find = ner_reasoning.load({model!r})"
_REDACT = "import ner_reasoning; find = ner_reasoning.Redactor({model!r}).redact"
# Presidio would otherwise download the list of public suffixes.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}


def run(python: str, corpus: str, model: str = "base-en", rounds: int = 3) -> None:
    warm_up = [each.text for each in read_documents(shipped("fixtures/demo/english/dev.jsonl"))]
    texts = [document.text for document in read_documents(corpus)]
    words = sum(len(text.split()) for text in texts)
    contenders = {
        "Presidio": (python, _PRESIDIO),
        "spaCy": (python, _SPACY),
        "tagging": (sys.executable, _TAG.format(model=model)),
        "redacting": (sys.executable, _REDACT.format(model=model)),
    }
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, (program, load) in contenders.items():
            seconds = subprocess.check_output(
                [program, "-c", _TIMING.format(load=load)],
                input=json.dumps([warm_up, texts]).encode(),
                env={**os.environ, **_ENVIRONMENT},
            )
            rates[name].append(words / float(seconds))
    for name, each in rates.items():
        ratio = median(each) / median(rates["Presidio"])
        print(f"{name}: {median(each):,.0f} words a second, {ratio:.2f}x", list(map(round, each)))
