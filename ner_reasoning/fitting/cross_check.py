"""`check-data --model`: the gold labels that a model which never saw them disputes."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Optional

from allennlp.common import Params
from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.decoding.sections import cut_documents
from ner_reasoning.evaluation.survey import name_of
from ner_reasoning.fitting.progress import logging_to
from ner_reasoning.fitting.recipe import make_plan
from ner_reasoning.fitting.run import Run, encoder_of
from ner_reasoning.loading import is_our_model
from ner_reasoning.models.doubts import Dispute, disputes
from ner_reasoning.modules.token_embedders.disk_cache import DiskCache
from ner_reasoning.predictors.archive import unpacked

_FOLDS = 3
_CONTEXT_CHARACTERS = 40


class _Piece(NamedTuple):
    """A document, or a section of one."""

    file: str
    name: str
    offset: int
    document: Document


def cross_check(files: list[str], model: Any, **options: Any) -> dict[str, list[dict[str, Any]]]:
    """By file, the surest first. `model` is True, an encoder, "none" or one of our models."""
    by_file: dict[str, list[Document]] = {}
    plan = make_plan(files, encoder=_encoder(model), mark=by_file.update, **options)
    size = plan.arguments.get("dev_section_tokens")
    pieces = [own for file in files for own in _pieces(file, by_file[os.path.abspath(file)], size)]
    if len(pieces) < _FOLDS:
        raise DataError(f"{files[0]}: there is too little text to cross-validate")
    found: list[tuple[Dispute, _Piece]] = []
    cache = None
    for fold in range(_FOLDS):
        print(f"Model {fold + 1} of {_FOLDS}.", file=sys.stderr)
        held = pieces[fold::_FOLDS]
        train = [own.document for number, own in enumerate(pieces) if number % _FOLDS != fold]
        dev = [own.document for own in held]
        with tempfile.TemporaryDirectory() as name, logging_to(Path(name, "log")) as screen:
            config = plan.with_parts({"train": train, "dev": dev}, Path(name)).config()
            write_file(path := Path(name, "config.jsonnet"), [config])
            run = Run(Params.from_file(path), Path(name))
            if (encoder := encoder_of(run.model)) and encoder.cache is None:
                cache = encoder.cache = cache or DiskCache(None)
            run.train(screen)
            backend = run.backend()
            found += [(own, held[own.document]) for own in disputes(run.model, backend.batch(dev))]
    rows: dict[str, list[dict[str, Any]]] = {file: [] for file in files}
    for dispute, piece in sorted(found, key=lambda own: -own[0].confidence):
        spans = [span for span in dispute.mistake[1:] if span]
        if dispute.mistake.gold or spans[0].label not in piece.document.partial:
            rows[piece.file].append(_row(dispute, piece, spans))
    return rows


def _encoder(model: Any) -> Optional[str]:
    if model is True:
        return None
    if not is_our_model(Path(model)):
        return str(model)
    # The model itself may have seen the documents, so only its encoder is of use.
    with unpacked(model) as folder:
        indexers = Params.from_file(folder / CONFIG_NAME)["dataset_reader"].get(
            "token_indexers", {}
        )
    return next((own["model_name"] for own in indexers.values() if "model_name" in own), "none")


def _pieces(file: str, documents: list[Document], size: Optional[int]) -> Iterator[_Piece]:
    for number, whole in enumerate(documents, start=1):
        starts, sentences = [0, *(own[0][0] for own in (whole.sentences or [])[1:])], 0
        for section in cut_documents([whole], size) if whole.sentences else ():
            yield _Piece(file, name_of(whole, number), starts[sentences], section)
            sentences += len(section.sentences or [])


def _row(dispute: Dispute, piece: _Piece, spans: list[Span]) -> dict[str, Any]:
    text = piece.document.text

    def mention(span: Optional[Span]) -> Optional[dict[str, Any]]:
        if span is None:
            return None
        start, end = span.start + piece.offset, span.end + piece.offset
        return {
            "start": start,
            "end": end,
            "text": text[span.start : span.end],
            "label": span.label,
        }

    start, end = min(span.start for span in spans), max(span.end for span in spans)
    context = text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS]
    return {
        "document": piece.name,
        "kind": dispute.mistake.kind,
        "gold": mention(dispute.mistake.gold),
        "model": mention(dispute.mistake.predicted),
        "confidence": dispute.confidence,
        "context": " ".join(context.split()),
    }
