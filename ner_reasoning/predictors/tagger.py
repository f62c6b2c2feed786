"""The Python API: an archive in, Documents out."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, Union

from allennlp.models import Archive
from allennlp.predictors import Predictor

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.entity_tagger import EntityTaggerPredictor
from ner_reasoning.predictors.streaming import batches


class Tagger:
    """Made by `load`."""

    def __init__(self, predictor: EntityTaggerPredictor) -> None:
        self._predictor = predictor

    def __call__(self, text: Union[str, Document]) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[Union[str, Document]]) -> Iterator[Document]:
        """Tag a stream in batches, in order. A Document keeps its id and its tokens."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, call the tagger itself")
        for batch in batches(map(_as_document, texts), lambda document: document.text):
            yield from self._predictor.tag(batch)


def load(archive: PathOrStr, cuda_device: int = -1, **predictor_arguments: Any) -> Tagger:
    """Load a model.tar.gz, or a training run's folder. Load only archives that you trust."""
    return Tagger(load_predictor(archive, cuda_device, **predictor_arguments))


def load_predictor(
    archive: PathOrStr, cuda_device: int = -1, **predictor_arguments: Any
) -> EntityTaggerPredictor:
    loaded = open_archive(archive, cuda_device=cuda_device)
    if loaded.model.default_predictor != "entity_tagger":
        raise DataError(
            f"{archive}: its model is a {type(loaded.model).__name__}, not entity_tagger"
        )
    return make_predictor(loaded, predictor_arguments)


def make_predictor(
    archive: Archive, arguments: dict[str, Any], reader: str = "validation"
) -> EntityTaggerPredictor:
    known = list(inspect.signature(EntityTaggerPredictor).parameters)[3:]
    if unknown := sorted(set(arguments) - set(known)):
        raise DataError(f"the predictor's arguments are {known}, not {unknown}")
    return Predictor.from_archive(archive, "entity_tagger", reader, extra_args=arguments)


def _as_document(text: Union[str, Document]) -> Document:
    if not isinstance(text, (str, Document)):
        raise TypeError(f"expected a str or a Document, not {type(text).__name__}")
    return Document(text) if isinstance(text, str) else text
