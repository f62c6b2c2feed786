"""Makes a Tagger a component of a spaCy pipeline. The launcher registers its factory."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from more_itertools import chunked

from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.loading import load, model_bytes, save_model
from ner_reasoning.text.errors import DataError, PathOrStr

if TYPE_CHECKING:  # spaCy is an extra of the runtime.
    from spacy.tokens import Doc, Span


class SpacyComponent:
    """Adds to `doc.ents`, and sets `doc.spans[name]` to all its entities, overlapping ones too.

    The model splits the text in its own way. An entity that ends inside a token of spaCy's grows
    to take that token in.
    """

    def __init__(self, name: str, archive: str, cuda_device: int) -> None:
        self.name = name
        self._model: PathOrStr = archive  # As a Path, a ready model's name would be a file's.
        self._cuda_device = cuda_device

    @cached_property
    def _tagger(self) -> Tagger:
        # Not in __init__: `spacy.load` builds the component before it says where the model is.
        return load(self._model, self._cuda_device)

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return tuple(self._tagger.labels)
        except DataError:  # `spacy.load` asks while the model is still where it once was.
            return ()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from spacy.util import filter_spans

        for batch in chunked(docs, batch_size):
            for doc, tagged in zip(batch, self._tagger.pipe(d.text for d in batch), strict=True):
                spans = [
                    doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand")
                    for entity in tagged.entities
                ]
                doc.spans[self.name] = spans
                doc.spans[self.name].attrs["scores"] = [e.confidence for e in tagged.entities]
                doc.ents = [*doc.ents, *filter_spans(filter(_is_free, spans))]
                yield doc

    def score(self, examples: Iterable[Any], **ignored: Any) -> dict[str, Any]:
        from spacy.scorer import get_ner_prf

        return get_ner_prf(examples)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model's files, since a loaded export cannot be pickled."""
        return _unpickled, (self.name, self._cuda_device, self.to_bytes())

    def to_bytes(self, **ignored: Any) -> bytes:
        return model_bytes(self._model)

    def from_bytes(self, content: bytes, **ignored: Any) -> SpacyComponent:
        self._folder = tempfile.TemporaryDirectory()  # It lives as long as the component.
        save_model(content, Path(self._folder.name))
        return self.from_disk(self._folder.name)

    def to_disk(self, path: Any, **ignored: Any) -> None:
        save_model(self.to_bytes(), Path(path))

    def from_disk(self, path: Any, **ignored: Any) -> SpacyComponent:
        self._model = Path(path).resolve()
        vars(self).pop("_tagger", None)
        return self


def _unpickled(name: str, cuda_device: int, model: bytes) -> SpacyComponent:
    return SpacyComponent(name, "", cuda_device).from_bytes(model)


def _is_free(span: Span) -> bool:
    """As with spaCy's own `ner`, an earlier component's entity stands."""
    return all(token.ent_iob_ not in ("B", "I") for token in span)
