"""Other tools on `fit`'s corpus: python -m experiments.peers spacy|transformers CORPUS SECONDS.

Each trains for that much CPU time, on the corpus's own tokens.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Optional

from more_itertools import chunked

from experiments.few_documents import CORPORA, files_of, sample
from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.tags import require_tag, spans_to_tags, tags_to_spans
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.document import TokenSpan

Passage = tuple[list[str], list[TokenSpan]]
Predict = Callable[[list[str]], list[TokenSpan]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=_PEERS)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--documents", type=int, help="the same sample as in few_documents")
    parser.add_argument("--seed", type=int, default=13)
    args = parser.parse_args()
    f1 = peer_f1(args.peer, args.corpus, args.seconds, args.documents, args.seed)
    print(f"{args.peer} on {args.corpus}, {args.seconds:g} s: test F1 {100 * f1:.2f}")


def peer_f1(peer: str, corpus: str, seconds: float, documents: Optional[int], seed: int) -> float:
    files = files_of(corpus)
    train = read_documents(files["train"])
    if documents:
        train = sample(train, documents, seed)
    random.seed(seed)
    predict, counts = _PEERS[peer](_passages(train), seconds, seed), SpanCounts()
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


def _batches(items: Sequence[Any], size: int, seconds: float) -> Iterator[tuple[list[Any], float]]:
    """Shuffled batches until the time is up, each with the share of it that is used."""
    started = time.process_time()
    while True:
        for batch in chunked(random.sample(items, len(items)), size):
            if (used := (time.process_time() - started) / seconds) >= 1:
                return
            yield batch, used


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
    for batch, _ in _batches(examples, 4, seconds):
        nlp.update(batch, drop=0.1, sgd=optimizer)

    def predict(words: list[str]) -> list[TokenSpan]:
        with nlp.use_params(optimizer.averages):
            return [TokenSpan(e.start, e.end, e.label_) for e in ner(Doc(nlp.vocab, words)).ents]

    return predict


def _transformers(passages: list[Passage], seconds: float, seed: int) -> Predict:
    """roberta-base with a tag on each word's first piece. A passage a step makes the most steps."""
    import torch
    import transformers

    torch.manual_seed(seed)
    name = "FacebookAI/roberta-base"
    tagged = [(words, spans_to_tags(spans, len(words), "IOB2")) for words, spans in passages]
    tags = sorted({tag for _, gold_tags in tagged for tag in gold_tags})
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=len(tags))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def logits(words: list[str]) -> torch.Tensor:
        inputs = tokenizer(words, is_split_into_words=True, truncation=True, return_tensors="pt")
        pieces = filter(None, map(inputs.word_to_tokens, range(len(words))))
        return model(**inputs).logits[0, [span.start for span in pieces]]

    model.train()
    for ((words, gold_tags),), used in _batches(tagged, 1, seconds):
        optimizer.param_groups[0]["lr"] = 5e-5 * min(used / 0.1, (1 - used) / 0.9)
        scores = logits(words)
        gold = torch.tensor([tags.index(tag) for tag in gold_tags[: len(scores)]])
        torch.nn.functional.cross_entropy(scores, gold).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    model.eval().requires_grad_(False)
    return lambda words: tags_to_spans([require_tag(tags[i]) for i in logits(words).argmax(1)])


_PEERS = {"spacy": _spacy, "transformers": _transformers}

if __name__ == "__main__":
    main()
