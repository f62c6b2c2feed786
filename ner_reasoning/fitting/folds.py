"""Makes the folds, which score every document of a small corpus and hold none back."""

import random
from dataclasses import replace
from typing import Optional

from more_itertools import map_reduce

from ner_reasoning.evaluation.copies import copy_groups, related_groups
from ner_reasoning.fitting.dataset import Dataset, count_tokens
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.document import Document

FOLDS = 3
_MIN_SECTIONS, _MAX_SECTION_TOKENS = 12, 1000
_DECISIVE_ENTITIES = 500
_SEED = 13


def make_folds(dataset: Dataset) -> list[Dataset]:
    """Gives datasets whose dev splits share out what can be held out, with copies kept together.

    There are none if there is too little of it.
    """
    fixed, free = dataset.fixed_and_free()
    documents = cut_documents(free, section_size(free))
    return folds_of(dataset, fixed, documents, fold_numbers(documents))


def folds_of(
    dataset: Dataset, fixed: list[Document], documents: list[Document], numbers: list[int]
) -> list[Dataset]:
    """Each fold trains on all that is `fixed`, and holds out the `documents` of its number."""
    if len(set(numbers)) < 2:
        return []
    folds = []
    for fold in sorted(set(numbers)):
        dev = [d for d, number in zip(documents, numbers, strict=True) if number == fold]
        train = [d for d, number in zip(documents, numbers, strict=True) if number != fold]
        folds.append(replace(dataset, train=fixed + train, dev=dev, test=[]))
    can_learn = all(any(document.entities for document in fold.train) for fold in folds)
    return folds if can_learn else []


def section_size(documents: list[Document]) -> Optional[int]:
    """Gives the size to cut the documents to, if there are too few for each fold to have one."""
    if len(set(related_groups(documents))) >= FOLDS:
        return None
    return max(1, min(_MAX_SECTION_TOKENS, count_tokens(documents) // _MIN_SECTIONS))


def fold_numbers(documents: list[Document], folds: int = FOLDS) -> list[int]:
    """Gives each document a fold, so that the folds have about as many tokens each."""
    groups = related_groups(documents)
    if len(set(groups)) < folds:  # The sentences of so few sources stand for their sections.
        groups = copy_groups(documents)
    members = map_reduce(zip(groups, documents, strict=True), lambda p: p[0], lambda p: p[1])
    sizes, fold_of = [0] * folds, {}
    for group in random.Random(_SEED).sample(sorted(members), len(members)):
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += count_tokens(members[group])
    return [fold_of[group] for group in groups]


def decisive_folds(folds: list[Dataset]) -> list[Dataset]:
    """Gives as many of the first folds as it takes to compare two models, which saves time."""
    entities = 0
    for count, fold in enumerate(folds, start=1):
        entities += sum(len(document.entities) for document in fold.dev)
        if entities >= _DECISIVE_ENTITIES:
            return folds[:count]
    return folds


def halved(fold: Dataset) -> Dataset:
    """Gives the fold with half of its training documents."""
    numbers = fold_numbers(fold.train, folds=2)
    half = [d for d, number in zip(fold.train, numbers, strict=True) if number == 0]
    return replace(fold, train=half)
