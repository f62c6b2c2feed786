"""Opens the sources of first labels, and merges their entities."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Union

from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.loading import load
from ner_reasoning.model_paths import is_hugging_face
from ner_reasoning.names.name_list import NameList, read_names
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.document import Document, Entity, Span
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.splitting import Splitter

Labelled = Union[Document, DataError]

# A guess at the share of a text's entities that a name list holds.
_LISTED_SHARE = 0.5
# A student takes a span that its teacher finds less probable than this for no entity.
_MIN_PROBABILITY = 0.005


class Source(NamedTuple):
    name: str
    labels: Sequence[str]
    tag: Callable[[list[Document]], Sequence[Labelled]]
    is_complete: bool = True  # It says whether it looks for every entity of its labels.


def public_name(model: PathOrStr) -> str:
    """Names a model for `model_labelled`. Rows are passed on, and a path may hold a login."""
    path = Path(model)
    return path.name if path.anchor or ".." in path.parts else str(model)


def model_source(name: str, splitter: Splitter, device: Device, probabilities: bool) -> Source:
    tagger = load(name, device=device)
    if is_hugging_face(name):  # It was trained with no splitter of ours.
        tagger.backend.splitter = splitter
    if not probabilities or tagger.backend.other_decoder:
        return Source(public_name(name), tagger.labels, tagger.tag_batch)
    tag = tagger.using(threshold=_MIN_PROBABILITY, spread=False).tag_batch
    return Source(public_name(name), tagger.labels, lambda batch: list(map(_weighed, tag(batch))))


def _weighed(document: Document) -> Document:
    """Makes its entities its probable spans. Those that are more likely than not stay entities."""
    probable = {
        # Rounding down keeps the sum of rivals within 1. A correction has no confidence.
        entity.span: math.floor(1000 * (entity.confidence or 1)) / 1000
        for entity in document.entities
    }
    entities = [entity for entity in document.entities if probable[entity.span] > 0.5]
    return replace(document, entities=entities, probable=probable)


def list_source(path: PathOrStr, splitter: Splitter) -> Source:
    names = NameList(read_names(path))

    def tag(document: Document) -> Document:
        """A name in another case, or of several types, is left for the model to decide."""
        split, found = splitter(document), Document(document.text)
        found.add_entities(
            Span(sentence[match.start][0], sentence[match.end - 1][1], match.types[0])
            for sentence, words in zip(split.sentences or [], split.tokens(), strict=True)
            for match in names.find(list(map(normalise_token, words)))
            if match.has_its_case and len(match.types) == 1
        )
        return found

    types = sorted({name.type for name in names.names})
    return Source(Path(path).name, types, lambda batch: list(map(tag, batch)), is_complete=False)


def merged(
    documents: list[Document], sources: Sequence[Source], mapping: Mapping[str, str]
) -> Iterator[Labelled]:
    """Yields each document with all the sources' entities under their new labels, or an error."""
    complete = {mapping.get(name) for s in sources if s.is_complete for name in s.labels}
    partial = dict.fromkeys(sorted(set(mapping.values()) - complete), _LISTED_SHARE)
    by = ", ".join(source.name for source in sources)
    for document, *versions in zip(documents, *(s.tag(documents) for s in sources), strict=True):
        if errors := [version for version in versions if isinstance(version, DataError)]:
            yield errors[0]
        else:
            entities = _without_conflicts(versions, mapping)
            probable = {
                span._replace(label=mapping[span.label]): probability
                for span, probability in versions[0].probable.items()
                if span.label in mapping and len(versions) == 1
            }
            yield replace(
                document, entities=entities, partial=partial, probable=probable, model_labelled=by
            )


def _without_conflicts(versions: Sequence[Document], mapping: Mapping[str, str]) -> list[Entity]:
    """Where two sources overlap, the longer entity wins, and then the earlier source."""
    found = [
        (entity.start - entity.end, rank, replace(entity, label=mapping[entity.label]))
        for rank, version in enumerate(versions)
        for entity in version.entities
        if entity.label in mapping
    ]
    kept, owners = {}, dict[int, int]()
    for _, rank, entity in sorted(found, key=itemgetter(0, 1)):
        offsets = range(entity.start, entity.end)
        # The entities of one source may nest.
        if all(owners.get(offset, rank) == rank for offset in offsets):
            owners.update(dict.fromkeys(offsets, rank))
            kept[entity.span] = entity
    return [kept[span] for span in sorted(kept)]
