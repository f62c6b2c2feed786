"""Defines the Python API, which takes texts and gives Documents."""

import copy
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Union

from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.decoding.entities import find_entities
from ner_reasoning.inference.decoding.likely_words import LikelyWord, likely_words
from ner_reasoning.inference.tagging.backend import Backend
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.names.corrections import Corrections
from ner_reasoning.names.entity_ids import with_entity_ids, with_links
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.names.links import Links
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.rules import read_rules
from ner_reasoning.names.spreading import spread
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.listed_name import Name

# The other settings change the model itself, or are read when it is loaded.
_OF_ONE_CALL = ("explain", "include_tokens", "max_characters", "threshold", "spread", "entity_ids")


class Tagger:
    """Holds a model with its settings, as `load` makes it. Threads can share one."""

    def __init__(self, backend: Backend, settings: Settings) -> None:
        self.backend = backend
        self.settings = settings
        self._check_threshold()
        if settings.extra_lexicon is not None:
            backend.add_lexicon(settings.extra_lexicon)
        listed = _use_name_lists(backend, settings)
        rules = read_rules(backend.corrections) + read_rules(settings.corrections)
        self._known_names = None
        if settings.known_names is not None:
            self._known_names = KnownNames(settings.known_names, backend.label_groups)
            listed += self._known_names.names
            has_ids = any(name.id for name in self._known_names.names)
            if settings.force_known_names:
                rules = self._known_names.rules() + rules
            elif not (backend.weighs_known_names or has_ids):
                raise DataError(
                    "only the `typed` reasoner takes `known_names` as evidence, and this model has"
                    " none; `force_known_names` works with any model"
                )
        self.corrections = Corrections(rules, backend.label_groups)
        self._links = Links(listed)
        self.labels = sorted(self.corrections.labels.union(*backend.label_groups))

    def using(self, **settings: Any) -> "Tagger":
        """Makes a Tagger on the same model with other settings, cheaply enough for one call."""
        if fixed := sorted(set(settings) - set(_OF_ONE_CALL)):
            raise DataError(f"only {list(_OF_ONE_CALL)} can change after loading, not {fixed}")
        other = copy.copy(self)
        other.settings = replace(self.settings, **settings)
        other._check_threshold()
        return other

    def __call__(self, text: Union[str, Document]) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[Union[str, Document]]) -> Iterator[Document]:
        """Tags a stream in batches, in order. A Document keeps its id and its tokens."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call the tagger itself")
        for batch in batches(map(_as_document, texts), lambda document: document.text):
            yield from self.tag_batch(batch)

    def tag_batch(self, documents: Sequence[Document]) -> list[Document]:
        """Gives the documents, split, with the model's entities in place of their own."""
        return list(map(self._resolve, self._find(documents, self.settings.explain)))

    def sweep(
        self, documents: Sequence[Document], thresholds: Sequence[float]
    ) -> list[list[Document]]:
        """Gives what `tag_batch` would at each threshold, though the model runs only once."""
        lowest = self.using(threshold=min(thresholds))
        found = [
            document
            for batch in batches(documents, lambda document: document.text)
            for document in lowest._find(batch, explain=False)
        ]
        return [[self._resolve(_cut_at(d, threshold)) for d in found] for threshold in thresholds]

    def likely_words(
        self, texts: Sequence[str], labels: Collection[str], min_probability: float
    ) -> list[list[LikelyWord]]:
        """Gives the words of each text that may be part of an entity with one of the labels."""
        split = [self.backend.splitter(Document(text)) for text in texts]
        analyses = self.backend.analyse(split, self._known_names)
        return likely_words(analyses, len(texts), labels, min_probability)

    def _find(self, documents: Sequence[Document], explain: bool) -> list[Document]:
        for document in documents:
            self.settings.check_length(len(document.text))
        split = list(map(self.backend.splitter, documents))
        threshold = self.settings.threshold
        found = find_entities(self.backend, split, self._known_names, explain, threshold)
        for tagged, given in zip(found, documents, strict=True):
            tagged.known_names = given.known_names
            tagged.model_labelled = "ner-reasoning"  # So `fit` never takes it for gold.
        return found

    def _resolve(self, document: Document) -> Document:
        """Runs the stages that need no model."""
        document = with_known_names(self.corrections(document))
        if self.backend.tuning.spread if self.settings.spread is None else self.settings.spread:
            document = spread(document, self.corrections.allows)
        identify = with_entity_ids if self.settings.entity_ids else with_links
        return identify(document, self._links)

    def _check_threshold(self) -> None:
        if self.settings.threshold is not None and self.backend.other_decoder:
            raise DataError(
                "`threshold` needs the probability of every span, which a CRF gives and the"
                f" decoder `{self.backend.other_decoder}` does not"
            )


def _use_name_lists(backend: Backend, settings: Settings) -> list[Name]:
    """Shows the model the user's lists, and returns the names. Ids are of use to any model."""
    sources = [source for source in (settings.names, settings.extra_names) if source is not None]
    if backend.names is None:
        names = [name for source in sources for name in read_names(source)]
        if any(name.id for name in names):
            return names
    if sources:
        backend.change_names(settings.names, settings.extra_names)
    return list(backend.names.names) if backend.names else []


def _cut_at(document: Document, threshold: float) -> Document:
    kept = [entity for entity in document.entities if (entity.confidence or 0) >= threshold]
    return replace(document, entities=kept)


def _as_document(text: Union[str, Document]) -> Document:
    if not isinstance(text, (str, Document)):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    return Document(text) if isinstance(text, str) else text
