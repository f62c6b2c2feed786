"""Where the entities to hide come from: a model, or a labelled file that a person has checked."""

import math
import tarfile
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Union

from ner_reasoning.corpus.reading import files_read, read_documents
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.loading import load
from ner_reasoning.model_paths import BASES, is_our_model, model_files
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.spreading import spread
from ner_reasoning.redaction import patterns
from ner_reasoning.redaction.sources import withheld_warnings
from ner_reasoning.redaction.threshold import default_threshold, expected_coverage
from ner_reasoning.text.characters import is_chinese
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr

Found = Union[Document, str]  # or why not, in words that quote nothing


class Finder(ABC):
    labels: Sequence[str]
    settings: Settings
    expectation: str  # a sentence on how much will be missed
    files: Sequence[PathOrStr] = ()  # those that it was read from

    @abstractmethod
    def find(self, documents: Sequence[Document]) -> Sequence[Found]:
        """Each document with its entities."""

    def doubts(self, found: Document) -> list[str]:
        """The signs that a document's names went unseen."""
        return ["documents in which no entity was found"] if not found.entities else []

    def check_labels(self, wanted: Collection[str]) -> None:
        """A mistyped label would hide nothing."""
        known = sorted({*self.labels, *patterns.LABELS})
        if unknown := sorted(set(wanted) - set(known)):
            raise DataError(f"`labels` has {unknown}, but the labels here are {known}")


def finder_of(
    model: Union[PathOrStr, Tagger], arguments: Mapping[str, Any], device: Device = "cpu"
) -> Finder:
    if isinstance(model, Tagger):
        return ModelFinder(model.using(**arguments))
    if _is_labelled(Path(model)):
        if set(arguments) - {"spread", "max_characters"}:
            raise DataError("a labelled file takes only `spread` and `max_characters`")
        return LabelledFinder(model, Settings(**arguments))
    finder = ModelFinder(load(model, device=device, **arguments))
    finder.files = [*model_files(model), *finder.settings.files()]
    if model in BASES:
        finder.expectation += "\nYours are another kind, so expect fewer. `fit` measures on yours."
    return finder


def _is_labelled(path: Path) -> bool:
    if path.is_file():
        return not (path.name.endswith(".tar.gz") or tarfile.is_tarfile(path))
    return path.is_dir() and not is_our_model(path)


class ModelFinder(Finder):
    """A tagger that is set to miss little."""

    def __init__(self, tagger: Tagger) -> None:
        coverage = tagger.backend.tuning.coverage
        threshold = tagger.settings.threshold
        if threshold is None and not tagger.backend.other_decoder:
            threshold = default_threshold(coverage)
        self._tagger = tagger.using(
            threshold=threshold,
            spread=tagger.settings.spread is not False,
            entity_ids=False,
            explain=False,
        )
        self.labels, self.settings = tagger.labels, self._tagger.settings
        self.expectation = "How much this model misses was never measured."
        if threshold is not None and (measured := expected_coverage(coverage, threshold)):
            percent = math.floor(100 * measured.covered)
            self.expectation = (
                f"At the threshold {threshold:g}, this model hid {percent}% of the mentions in"
                " held-out documents of the kind that it learned from."
            )

    def find(self, documents: Sequence[Document]) -> Sequence[Found]:
        try:
            return self._tagger.tag_batch(documents)
        except DataError:  # such as a pattern that is too slow on one text
            if len(documents) > 1:
                return [found for document in documents for found in self.find([document])]
            return ["it cannot be tagged; `tag` gives the cause, in words that may quote it"]

    def doubts(self, found: Document) -> list[str]:
        language = self._tagger.backend.splitter.language
        if language in (None, "ja") or (language == "zh") == is_chinese(found.text):
            return super().doubts(found)
        return ["documents that are not in the model's language, whose names it will have missed"]


class LabelledFinder(Finder):
    """A document is known by its text, since annotation tools change ids."""

    def __init__(self, corpus: PathOrStr, settings: Settings) -> None:
        try:
            with withheld_warnings():
                documents = read_documents(corpus)
        except DataError:
            raise DataError(
                "MODEL is neither a model nor a labelled file that can be read; `check-data` gives"
                " the cause, in words that may quote it"
            ) from None
        self._by_text: dict[str, Document] = {}
        for document in documents:
            first = self._by_text.setdefault(document.text, document)
            first.entities = list(dict.fromkeys([*first.entities, *document.entities]))
        self.labels = sorted({e.label for document in documents for e in document.entities})
        self.settings, self.files = settings, files_read(corpus)
        self.expectation = "A name that the labelled file marks nowhere is not hidden."

    def find(self, documents: Sequence[Document]) -> Sequence[Found]:
        return list(map(self._labelled, documents))

    def _labelled(self, document: Document) -> Found:
        if document.text not in self._by_text:
            return "the labelled file has no document with this text; label it as it is now"
        labelled = with_known_names(
            replace(document, entities=self._by_text[document.text].entities)
        )
        return labelled if self.settings.spread is False else spread(labelled)
