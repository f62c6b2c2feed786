"""The `ner_reasoning` pipeline component. The launcher registers its factory."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import filter_spans, minibatch

from ner_reasoning.inference.tagger import Tagger
from ner_reasoning.workflows.loading import archive_bytes, load


class SpacyComponent:
    """Sets `doc.ents`, and `doc.spans[name]` to all the entities, overlapping ones too.

    The model splits the text in its own way. An entity that ends inside a token of spaCy's grows
    to take that token in.
    """

    def __init__(self, name: str, archive: str, cuda_device: int) -> None:
        self.name = name
        self._archive = Path(archive)
        self._cuda_device = cuda_device

    @cached_property
    def _tagger(self) -> Tagger:
        # Not in __init__: `spacy.load` builds the component before it says where the archive is.
        return load(self._archive, self._cuda_device)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            for doc, tagged in zip(batch, self._tagger.pipe(d.text for d in batch), strict=True):
                spans = [
                    doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand")
                    for entity in tagged.entities
                ]
                doc.spans[self.name] = spans
                doc.spans[self.name].attrs["scores"] = [e.confidence for e in tagged.entities]
                doc.ents = filter_spans(spans)
                yield doc

    def to_bytes(self, **ignored: Any) -> bytes:
        return archive_bytes(self._archive)

    def from_bytes(self, content: bytes, **ignored: Any) -> "SpacyComponent":
        self._folder = tempfile.TemporaryDirectory()  # lives as long as the component
        Path(self._folder.name, "model.tar.gz").write_bytes(content)
        return self.from_disk(self._folder.name)

    def to_disk(self, path: Any, **ignored: Any) -> None:
        content = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, "model.tar.gz").write_bytes(content)

    def from_disk(self, path: Any, **ignored: Any) -> "SpacyComponent":
        self._archive = Path(path, "model.tar.gz").resolve()
        vars(self).pop("_tagger", None)
        return self
