"""Times inputs that could grow badly, at two sizes.

The first two are models with the `typed` reasoner, and CORPUS is Chinese. Each process may use
6 GB of data.
"""

import resource
from typing import Any

import numpy as np

import ner_reasoning
from benchmarks.workers import Worker
from ner_reasoning.inference.decoding.recurrence import count_recurrences
from ner_reasoning.text.document import TokenSpan

_MAX_DATA = 6 << 30


class Jobs:
    def __init__(self, model: str) -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_DATA, _MAX_DATA))
        self._tagger = ner_reasoning.load(model)
        self._tagger("Ready.")

    def tag(self, text: str, explain: bool = False) -> int:
        """Gives the number of entities."""
        (document,) = self._tagger.using(explain=explain).pipe([text])
        return len(document.to_json()["entities"])

    def long_entities(self, count: int) -> int:
        """Each fills a sentence, which is near the longest that the splitter gives.

        A model may cut such a run anywhere, so the counts are asked for directly.
        """
        length = 2 * 4500
        words = np.tile([0, 1], count * length // 2)
        spans = [TokenSpan(n * length, (n + 1) * length, "LOC") for n in range(count)]
        count_recurrences(words, spans, ["LOC"], np.full(count, length))
        return count


def run(english: str, chinese: str, corpus: str) -> None:
    text = "".join(document.text for document in ner_reasoning.read_documents(corpus))
    sentence = "Mr Quill Voskell met Voskell. "
    jobs: list[tuple[Any, ...]] = [
        *(
            (english, f"{n:,} repeats, explain={e}", "tag", sentence * n, e)
            for n in (1000, 10_000)
            for e in (False, True)
        ),
        *((chinese, f"{n} entities of 4,500 repeats", "long_entities", n) for n in (1, 10)),
        *((chinese, f"one place {n:,} times", "tag", "北京" * n) for n in (4500, 45_000)),
        *((chinese, f"{n:,} characters", "tag", text[:n]) for n in (100_000, 1_000_000)),
    ]
    workers = {model: Worker("benchmarks.growth:Jobs", model) for model in (english, chinese)}
    for model, name, method, *arguments in jobs:
        before = workers[model].peak_megabytes
        seconds, entities = workers[model].call(method, *arguments)
        after = workers[model].peak_megabytes
        print(
            f"{name}: {seconds:.3f} s, {entities:,} entities; peak {before:,.0f} to {after:,.0f} MB"
        )
