"""Trains spaCy's `ner` for some CPU seconds on a corpus's own tokens, as a peer of `fit`."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Optional

from more_itertools import chunked

from experiments.few_documents import files_of, sample
from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.tags import spans_to_tags
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.document import TokenSpan

Passage = tuple[list[str], list[TokenSpan]]
Predict = Callable[[list[str]], list[TokenSpan]]


def spacy_f1(corpus: str, seconds: float, documents: Optional[int], seed: int) -> float:
    files = files_of(corpus)
    train = read_documents(files["train"])
    if documents:
        train = sample(train, documents, seed)
    random.seed(seed)
    predict, counts = _spacy(_passages(train), seconds, seed), SpanCounts()
    for words, spans in _passages(read_documents(files["test"])):
        counts.add(spans, predict(words))
    return counts.score().f1


def _passages(documents: list[Document]) -> list[Passage]:
    """As `fit`'s encoder reads them, so the peers see across sentences too."""
    passages = []
    for document in cut_documents(documents, 200):
        tokens = [token for sentence in document.sentences or [] for token in sentence]
        (spans,), _ = align(document.entities, [tokens])
        passages.append(([document.text[start:end] for start, end in tokens], spans))
    return passages


def _batches(items: Sequence[Any], size: int, seconds: float) -> Iterator[list[Any]]:
    """Yields shuffled batches until the time is up."""
    started = time.process_time()
    while True:
        for batch in chunked(random.sample(items, len(items)), size):
            if time.process_time() - started >= seconds:
                return
            yield batch


def _spacy(passages: list[Passage], seconds: float, seed: int) -> Predict:
    """The default `ner` with no vectors, and with averaged weights."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("en", config={"training": {"optimizer": {"use_averages": True}}})
    ner = nlp.add_pipe("ner")
    examples = [
        Example(
            Doc(nlp.vocab, words),
            Doc(nlp.vocab, words, ents=spans_to_tags(spans, len(words), "IOB2")),
        )
        for words, spans in passages
    ]
    optimizer = nlp.initialize(lambda: examples)
    for batch in _batches(examples, 4, seconds):
        nlp.update(batch, drop=0.1, sgd=optimizer)

    def predict(words: list[str]) -> list[TokenSpan]:
        with nlp.use_params(optimizer.averages):
            return [TokenSpan(e.start, e.end, e.label_) for e in ner(Doc(nlp.vocab, words)).ents]

    return predict
