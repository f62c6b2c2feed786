"""Reads the user's files into the documents that a run trains on and is scored on."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.adapting import splitter_for
from ner_reasoning.corpus.reading import read_documents, refuse_respelled_labels
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.data.reader import report_corpus
from ner_reasoning.evaluation.copies import related_groups, split_off_dev, without_copies
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.base import Base
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.labelling.seen import SEEN, Seen
from ner_reasoning.model_paths import BASES
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import detect_language
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

_DEV_FRACTION, _DEV_SEED = 0.1, 13
# Beside model-labelled documents the gold ones are few, so dev takes more of them.
_GOLD_DEV_FRACTION = 0.2
# With no more tokens, or no more documents, a tenth of a corpus is too little to score.
_SMALL_TOKENS, _SMALL_DOCUMENTS = 50_000, 50
# Up to this size, even a small encoder that is tuned whole is quick enough for folds.
_MAX_TUNED_FOLD_TOKENS = 20_000


@dataclass(frozen=True)
class Corpora:
    """Holds each file's documents, cut into tokens as the model will cut them."""

    by_path: dict[str, list[Document]]
    splitter: Splitter
    keeps_tokens: bool

    def documents(self, paths: Iterable[str]) -> list[Document]:
        return [document for path in dict.fromkeys(paths) for document in self.by_path[path]]


@dataclass(frozen=True)
class Dataset:
    """With no `dev`, it is scored by cross-validation."""

    train: list[Document]
    dev: list[Document]
    test: list[Document]
    splitter: Splitter
    keeps_tokens: bool
    seen: Seen = Seen()  # This is what the base has met.

    @property
    def language(self) -> str:
        """Gives its code. The splitter of a continued model may decide for each document."""
        return self.splitter.language or detect_language(self.train[0].text).code

    @property
    def is_small(self) -> bool:
        return count_tokens(self.train) <= _SMALL_TOKENS or len(self.train) <= _SMALL_DOCUMENTS

    def summary(self) -> str:
        entities = sum(len(document.entities) for document in self.train)
        tokens = counted(count_tokens(self.train), "token")
        return (
            f"{counted(len(self.train), 'document')} of {tokens},"
            f" with {counted(entities, 'entity', 'entities')}"
        )

    def save(
        self, folder: Path, splits: Iterable[str] = ("train", "dev", "test")
    ) -> dict[str, Path]:
        """Writes a file for each split that has documents. AllenNLP's trainer reads these."""
        paths = {}
        for split in splits:
            if documents := getattr(self, split):
                paths[split] = folder.absolute() / f"{split}.jsonl"
                write_file(paths[split], jsonl_lines(documents))
        return paths

    def fixed_and_free(self) -> tuple[list[Document], list[Document]]:
        """Parts train into what must stay in it, and what would give a fair score.

        That is gold, if there is any, on which the base has not trained.
        """
        has_gold = not all(document.model_labelled for document in self.train)
        fixed, free = list[Document](), list[Document]()
        for document in self.train:
            is_by_model = has_gold and document.model_labelled
            (fixed if is_by_model or self.seen.was_trained_on(document) else free).append(document)
        return fixed, free

    def with_dev(self, is_taught: bool = False) -> "Dataset":
        """Holds out a share of train as dev, unless there is a dev or too little to hold out."""
        fixed, free = self.fixed_and_free()
        if self.dev or len(set(related_groups(free))) < 2:
            return self
        has_model_labels = is_taught or any(document.model_labelled for document in fixed)
        fraction = _GOLD_DEV_FRACTION if has_model_labels else _DEV_FRACTION
        train, dev = split_off_dev(free, fraction, _DEV_SEED)
        return replace(self, train=train + fixed, dev=dev)

    def with_model_labelled(self, by_model: list[Document]) -> "Dataset":
        """Adds model-labelled documents to train, less any whose text has gold labels."""
        new = without_copies(by_model, of=self.train + self.dev + self.test)
        if len(new) < len(by_model):
            logger.warning(
                "this leaves out %s, since the same text has gold labels",
                counted(len(by_model) - len(new), "model-labelled document"),
            )
        return replace(self, train=self.train + new)


def read_corpora(options: Options, continued: Optional[Base] = None) -> Corpora:
    """Reads every file, so that a bad one is found before any download or training."""
    paths = dict.fromkeys(options.train + options.partial + options.dev + options.test)
    as_read = {path: read_documents(path, **options.reading.given()) for path in paths}
    refuse_respelled_labels(list(chain(*as_read.values())), options.reading.labels)
    training = [document for path in options.train + options.partial for document in as_read[path]]
    if not any(document.entities for document in training):
        raise DataError(f"{', '.join(options.train)}: it has no entities to learn from")

    if continued:
        splitter = continued.backend.splitter
    else:
        splitter = splitter_for(
            training,
            options.language,
            options.split_on_newline,
            options.abbreviations,
            options.keep_tokens,
        )
    keeps_tokens = options.keep_tokens or (continued is not None and continued.keeps_tokens)
    cut = splitter if keeps_tokens else splitter.as_raw
    by_path = {path: list(map(cut, documents)) for path, documents in as_read.items()}
    for path, documents in by_path.items():
        report_corpus(documents, path)

    # Dev and test are never partial by this rule, which would hide their false entities.
    labels = _labels_in(training)
    for path in dict.fromkeys(options.partial + (options.train if continued else ())):
        by_path[path] = _as_partial(by_path[path], path, labels, continued)
    return Corpora(by_path, splitter, keeps_tokens)


def make_dataset(options: Options, base: Optional[Base] = None) -> Dataset:
    """`base` is the one that the user named, if any."""
    corpora = read_corpora(options, base if base and base.is_continued else None)
    pool = corpora.documents(options.train + options.partial)
    gold = [document for document in pool if not document.model_labelled]
    by_model = [document for document in pool if document.model_labelled]
    train, seen = gold or by_model, _seen_by(base, options)
    dev = _unseen(corpora.documents(options.dev), "dev", train, seen)
    test = _unseen(corpora.documents(options.test), "test", train + dev, seen)
    dataset = Dataset(train, dev, test, corpora.splitter, corpora.keeps_tokens, seen)
    if gold:
        dataset = dataset.with_model_labelled(by_model)
    # Folds train a model several times, which fine-tuning and teaching make too slow.
    is_slow = options.build == "accurate" or (base and base.is_tuned)
    if base and base.has_small_encoder:
        is_slow = count_tokens(dataset.train) > _MAX_TUNED_FOLD_TOKENS
    if options.unlabelled or is_slow or not dataset.is_small:
        return dataset.with_dev(is_taught=bool(options.unlabelled))
    return dataset


def count_tokens(documents: Iterable[Document]) -> int:
    return sum(len(sentence) for document in documents for sentence in document.sentences or [])


def _seen_by(base: Optional[Base], options: Options) -> Seen:
    if base is None:
        return Seen()
    if base.seen is None and base.is_continued and not (options.dev or base.name in BASES):
        raise DataError(
            f"{base.name}: with no {SEEN} beside it, nothing says which documents it was trained"
            " on, and scoring those would flatter. Give --dev, with documents that it never saw"
        )
    return base.seen or Seen()


def _unseen(
    documents: list[Document], split: str, used: list[Document], seen: Seen
) -> list[Document]:
    """Leaves out, and counts, the documents whose score would flatter the model."""
    unseen = [d for d in without_copies(documents, of=used) if not seen.was_trained_on(d)]
    if len(unseen) < len(documents):
        logger.warning(
            "%d of the %d %s documents are not scored, since the model has met the same text",
            *(len(documents) - len(unseen), len(documents), split),
        )
    return unseen


def _as_partial(
    documents: list[Document], path: str, labels: set[str], continued: Optional[Base]
) -> list[Document]:
    """A partial file says nothing of the labels that it lacks. A document that the continued model
    knows says nothing of any new label that it lacks.
    """
    old_labels = continued.labels if continued else set()
    if lacked := (labels | old_labels) - _labels_in(documents):
        logger.warning("%s has no %s, and is taken to say nothing of them", path, sorted(lacked))
    marked = []
    for document in documents:
        unknown = set(lacked)
        if continued and (continued.seen or Seen()).labelled.has(document):
            unknown |= labels - old_labels - _labels_in([document])
        shares = {**dict.fromkeys(sorted(unknown), 0), **document.partial}
        marked.append(replace(document, partial=shares))
    return marked


def _labels_in(documents: Iterable[Document]) -> set[str]:
    return {entity.label for document in documents for entity in document.entities}
