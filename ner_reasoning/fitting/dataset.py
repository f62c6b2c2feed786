"""From the user's files to the documents that a run trains on and is scored on."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, located
from ner_reasoning.corpus.reading import read_documents, split_off_dev
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.corpus.splitting.adapting import splitter_for
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.data.reader import report_corpus
from ner_reasoning.decoding.sections import cut_documents
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.options import Options

logger = logging.getLogger(__name__)

_DEV_FRACTION, _DEV_SEED = 0.1, 13
# Beside model-labelled documents the gold ones are few, so dev takes more of them.
_GOLD_DEV_FRACTION = 0.2
# A tenth of fewer documents is too few to be like the rest, so sections are held out instead.
_LEAST_DOCUMENTS, _LEAST_SECTIONS, _LONGEST_SECTION = 20, 20, 1000


@dataclass(frozen=True)
class Corpora:
    """Each file's documents, cut into tokens as the model will cut them."""

    by_path: dict[str, list[Document]]
    splitter: Splitter
    keeps_tokens: bool

    def documents(self, paths: Iterable[str]) -> list[Document]:
        return [document for path in dict.fromkeys(paths) for document in self.by_path[path]]


@dataclass(frozen=True)
class Dataset:
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    splitter: Splitter
    keeps_tokens: bool
    gold_texts: list[str]  # of train and dev, before any was cut into sections

    def splits(self) -> dict[str, list[Document]]:
        """Gives those of train, dev and test that have documents."""
        named = {"train": self.train, "dev": self.dev, "test": self.test}
        return {name: documents for name, documents in named.items() if documents}

    def summary(self) -> str:
        entities = sum(len(document.entities) for document in self.train)
        return f"{count_tokens(self.train):,} tokens with {entities:,} entities"

    def save(self, folder: Path) -> dict[str, Path]:
        """Writes a file for each split, which is what AllenNLP's trainer reads."""
        paths = {name: folder.absolute() / f"{name}.jsonl" for name in self.splits()}
        for name, documents in self.splits().items():
            write_file(paths[name], jsonl_lines(documents))
        return paths

    def with_guesses(self, guessed: list[Document]) -> "Dataset":
        """Adds model-labelled documents to train, less any whose text has gold labels."""
        known = SeenTexts([*self.gold_texts, *(document.text for document in self.test)])
        new = [document for document in guessed if document.text not in known]
        return replace(self, train=self.train + new)


def read_corpora(options: Options, earlier: Optional[EarlierModel] = None) -> Corpora:
    """Reads every file, so that a bad one is found before any download or training."""
    paths = dict.fromkeys(options.train + options.partial + options.dev + options.test)
    as_read = {path: read_documents(path, **options.reading.given()) for path in paths}
    training = [document for path in options.train + options.partial for document in as_read[path]]
    if not any(document.entities for document in training):
        raise DataError(f"{', '.join(options.train)}: it has no entities to learn from")

    if earlier:
        splitter = earlier.backend.splitter
    else:
        splitter = splitter_for(
            training,
            options.language,
            options.split_on_newline,
            options.abbreviations,
            options.keep_tokens,
        )
    keeps_tokens = options.keep_tokens or (earlier is not None and earlier.keeps_tokens)
    cut = splitter if keeps_tokens else splitter.as_raw
    by_path = {path: list(map(cut, documents)) for path, documents in as_read.items()}
    for path, documents in by_path.items():
        report_corpus(documents, path)

    labels = _labels_in(d for documents in by_path.values() for d in documents)
    for path in paths if earlier else options.partial:
        by_path[path] = _as_partial(by_path[path], path, labels, earlier)
    return Corpora(by_path, splitter, keeps_tokens)


def make_dataset(options: Options, earlier: Optional[EarlierModel] = None) -> Dataset:
    corpora = read_corpora(options, earlier)
    pool = corpora.documents(options.train + options.partial)
    dev, test = corpora.documents(options.dev), corpora.documents(options.test)
    gold_texts = [document.text for document in pool + dev if not document.model_labelled]

    train = [document for document in pool if not document.model_labelled] or pool
    guessed = [document for document in pool if document.model_labelled and train is not pool]
    if not dev:
        with located(", ".join(options.train)):
            fraction = _GOLD_DEV_FRACTION if guessed or options.unlabelled else _DEV_FRACTION
            train, dev = _hold_out(train, fraction, earlier)
    dataset = Dataset(train, dev, test, corpora.splitter, corpora.keeps_tokens, gold_texts)
    return dataset.with_guesses(guessed)


def count_tokens(documents: Iterable[Document]) -> int:
    return sum(len(sentence) for document in documents for sentence in document.sentences or [])


def section_size(documents: list[Document]) -> Optional[int]:
    """Gives the size to cut a few long documents to, so that some can be held out."""
    if len(documents) >= _LEAST_DOCUMENTS:
        return None
    return max(1, min(_LONGEST_SECTION, count_tokens(documents) // _LEAST_SECTIONS))


def _hold_out(
    documents: list[Document], fraction: float, earlier: Optional[EarlierModel]
) -> tuple[list[Document], list[Document]]:
    if earlier:
        # Its own dev and a tenth of what is new, so that neither model has trained on any of it.
        known = [document for document in documents if earlier.knows(document)]
        new = [document for document in documents if not earlier.knows(document)]
        train, dev = split_off_dev(new, _DEV_FRACTION, _DEV_SEED) if len(new) > 1 else (new, [])
        train = [d for d in known if d.text not in earlier.seen.dev] + train
        dev = [d for d in known if d.text in earlier.seen.dev] + dev
        if train and dev:
            return train, dev
    return split_off_dev(cut_documents(documents, section_size(documents)), fraction, _DEV_SEED)


def _as_partial(
    documents: list[Document], path: str, labels: set[str], earlier: Optional[EarlierModel]
) -> list[Document]:
    """A partial file says nothing of the labels that it lacks. A document that the earlier model
    knows says nothing of any new label that it lacks.
    """
    old_labels = earlier.labels if earlier else set()
    if lacked := (labels | old_labels) - _labels_in(documents):
        logger.warning("%s has no %s, and is taken to say nothing of them", path, sorted(lacked))
    marked = []
    for document in documents:
        unknown = set(lacked)
        if earlier and earlier.knows(document):
            unknown |= labels - old_labels - _labels_in([document])
        shares = {**dict.fromkeys(sorted(unknown), 0), **document.partial}
        marked.append(replace(document, partial=shares))
    return marked


def _labels_in(documents: Iterable[Document]) -> set[str]:
    return {entity.label for document in documents for entity in document.entities}
