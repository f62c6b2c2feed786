"""First labels for raw text, from models and name lists."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

from ner_reasoning.corpus.characters import normalise_token
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.reading import listed
from ner_reasoning.corpus.saving import claimed, refuse_other_format
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.corpus.writing import training_row
from ner_reasoning.decoding.budget import batches
from ner_reasoning.lexicon.name_list import NameList, read_names
from ner_reasoning.loading import is_our_model, load, load_token_classifier, model_files
from ner_reasoning.tagging.devices import Device
from ner_reasoning.tagging.progress import over_lines
from ner_reasoning.tagging.resumable import ResumableOutput, fingerprint, without_output
from ner_reasoning.tagging.rows import read_record
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.streaming import Line, Result, tally
from ner_reasoning.tagging.texts import Texts

Labels = Union[Sequence[str], Mapping[str, str], None]

# A guess at the share of a text's entities that a name list holds.
_LISTED_SHARE = 0.5


class _Source(NamedTuple):
    name: str
    labels: Sequence[str]
    tag: Callable[[list[Document]], list[Document]]
    is_complete: bool


def label(
    texts: Paths,
    output: PathOrStr,
    *,
    model: Optional[Paths] = None,
    names: Optional[PathOrStr] = None,
    labels: Labels = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    device: Device = "auto",
    force: bool = False,
    **reading: Any,
) -> Counter[str]:
    """Write training data as JSONL. Returns the counts of documents, entities and failed lines."""
    models, settings = listed(model or []), Settings()
    if not (models or names):
        raise DataError("labels need a source: give --model, --names, or both")
    given = Texts(texts, **reading)
    given.files = without_output(given.files, texts, output, "label")
    source_files = [file for name in models for file in model_files(name)]
    if names:
        source_files.append(Path(names))
    refuse_other_format(output)
    splitter = Splitter(language, split_on_newline)
    sources = [_name_list(names, splitter)] if names else []
    sources += [_model(name, splitter, device) for name in models]
    mapping = _label_mapping(labels, sources)

    def predict(lines: Iterator[Line]) -> Iterator[Result]:
        for batch in batches(lines, lambda line: line.text):
            read = [read_record(line.record(), settings) for line in batch]
            documents = [item for item in read if isinstance(item, Document)]
            rows = map(training_row, _merged(documents, sources, mapping))
            for line, item in zip(batch, read, strict=True):
                yield line.result(next(rows) if isinstance(item, Document) else item)

    key = {"labels": dict(mapping), "splitter": asdict(splitter), "models": models, **reading}
    resumable = ResumableOutput(Path(output), fingerprint(source_files, key))
    with claimed(output, "label", [*given.files, *source_files], force):
        return tally(resumable.write(over_lines("Labelling", given), predict))


def _label_mapping(labels: Labels, sources: Sequence[_Source]) -> Mapping[str, str]:
    """The new name of each of the sources' labels that is kept."""
    offered = sorted({name for source in sources for name in source.labels})
    mapping = labels if isinstance(labels, Mapping) else {name: name for name in labels or offered}
    if unknown := sorted(set(mapping) - set(offered)):
        raise DataError(f"`labels` names {unknown}, but the sources give {offered}")
    return mapping


def _model(name: str, splitter: Splitter, device: Device) -> _Source:
    if is_our_model(name):
        tagger = load(name, device=device)
        return _Source(name, tagger.labels, tagger.tag_batch, True)
    classifier = load_token_classifier(name, splitter, device)
    return _Source(name, classifier.labels, lambda batch: list(map(classifier, batch)), True)


def _name_list(path: PathOrStr, splitter: Splitter) -> _Source:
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
    return _Source(Path(path).name, types, lambda batch: list(map(tag, batch)), False)


def _merged(
    documents: list[Document], sources: Sequence[_Source], mapping: Mapping[str, str]
) -> Iterator[Document]:
    """Where two sources overlap, the longer entity wins, and then the earlier source."""
    complete = {mapping.get(name) for s in sources if s.is_complete for name in s.labels}
    partial = dict.fromkeys(sorted(set(mapping.values()) - complete), _LISTED_SHARE)
    by = ", ".join(source.name for source in sources)
    for document, *versions in zip(documents, *(s.tag(documents) for s in sources), strict=True):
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
        entities = [kept[span] for span in sorted(kept)]
        yield replace(document, entities=entities, partial=partial, model_labelled=by)
