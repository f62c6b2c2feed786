"""Finds the gold labels that a model which never saw them disputes, for `check-data --model`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union

from allennlp.common import Params
from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.evaluation.survey import name_of
from ner_reasoning.fitting.base import default_base
from ner_reasoning.fitting.dataset import Dataset, read_corpora
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.folds import FOLDS, folds_of, section_size
from ner_reasoning.fitting.recipe import Choice, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.run_folder import LOG
from ner_reasoning.fitting.training_progress import logging_to
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.inference.decoding.uncertainty import Dispute, disputes
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.model_paths import is_our_model
from ner_reasoning.predictors.archive import unpacked
from ner_reasoning.predictors.torch_devices import choose_device
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError, PathOrStr

_CONTEXT_CHARACTERS = 40


class _Excerpt(NamedTuple):
    """Holds a document or a section of one, and where it stands."""

    file: str
    name: str
    offset: int
    document: Document


def cross_check(
    files: list[str], model: Union[bool, PathOrStr], device: Device = "auto", **keywords: Any
) -> dict[str, list[dict[str, Any]]]:
    """Gives each file's disputes, the surest first. `model` is True, an encoder, "none" or one of
    our models.
    """
    options = Options.of(files, encoder=_encoder(model), **keywords)
    corpora = read_corpora(options)
    size = section_size(corpora.documents(files))
    excerpts = [each for file in files for each in _excerpts(file, corpora.by_path[file], size)]
    documents = [excerpt.document for excerpt in excerpts]
    dataset = Dataset(documents, [], [], corpora.splitter, corpora.keeps_tokens)
    folds = folds_of(dataset, [], documents, [n % FOLDS for n in range(len(documents))])
    if not folds:
        raise DataError(f"{files[0]}: there is too little text to cross-validate")
    base = default_base(options, dataset.language)
    recipe = make_recipe(options, dataset, base)
    by_document = {id(excerpt.document): excerpt for excerpt in excerpts}
    found: list[tuple[Dispute, _Excerpt]] = []
    with tempfile.TemporaryDirectory() as work, logging_to(Path(work, LOG)) as screen:
        runs = Runs(recipe, Path(work), choose_device(device))
        choice = Choice({"labels": base.similar_labels(documents)} if base else None)
        runs.encode(dataset, screen)
        for number, each in enumerate(runs.train_folds(choice, folds), start=1):
            print(f"Model {number} of {len(folds)}.", file=screen)
            for dispute in disputes(each.backend, each.gold):
                found.append((dispute, by_document[id(each.gold[dispute.document])]))
    rows: dict[str, list[dict[str, Any]]] = {file: [] for file in files}
    for dispute, excerpt in sorted(found, key=lambda pair: -pair[0].confidence):
        spans = [span for span in dispute.mistake[1:] if span]
        if dispute.mistake.gold or spans[0].label not in excerpt.document.partial:
            rows[excerpt.file].append(_row(dispute, excerpt, spans))
    return rows


def _encoder(model: Union[bool, PathOrStr]) -> Optional[str]:
    if isinstance(model, bool):
        return None
    if not is_our_model(model):
        return str(model)
    # The model itself may have seen the documents, so only its encoder is of use.
    with unpacked(model) as folder:
        reader = Params.from_file(folder / CONFIG_NAME)["dataset_reader"]
    for indexer in reader.get("token_indexers", {}).values():
        if "model_name" in indexer:
            return indexer["model_name"]
    return "none"


def _excerpts(file: str, documents: list[Document], size: Optional[int]) -> Iterator[_Excerpt]:
    for number, whole in enumerate(documents, start=1):
        if not whole.sentences:
            continue
        starts = [0, *(sentence[0][0] for sentence in whole.sentences[1:])]
        sentences_before = 0
        for section in cut_documents([whole], size):
            yield _Excerpt(file, name_of(whole, number), starts[sentences_before], section)
            sentences_before += len(section.sentences or [])


def _row(dispute: Dispute, excerpt: _Excerpt, spans: list[Span]) -> dict[str, Any]:
    text = excerpt.document.text

    def mention(span: Optional[Span]) -> Optional[dict[str, Any]]:
        if span is None:
            return None
        start, end = span.start + excerpt.offset, span.end + excerpt.offset
        return {
            "start": start,
            "end": end,
            "text": text[span.start : span.end],
            "label": span.label,
        }

    start, end = min(span.start for span in spans), max(span.end for span in spans)
    context = text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS]
    return {
        "document": excerpt.name,
        "kind": dispute.mistake.kind,
        "gold": mention(dispute.mistake.gold),
        "model": mention(dispute.mistake.predicted),
        "confidence": dispute.confidence,
        "context": " ".join(context.split()),
    }
