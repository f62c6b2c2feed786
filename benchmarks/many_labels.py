"""Measures what 200 nested labels cost.

The corpus's entities get labels by their text, and each long one's first word a label of its own.
"""

import tempfile
import time
import zlib
from itertools import islice
from pathlib import Path

from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.dataset import make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.recipe import Choice, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.text.document import Span

_STEPS = 10


def _relabelled(document: Document) -> Document:
    spans = []
    for entity in document.entities:
        number = zlib.crc32(entity.text.encode())
        spans.append(Span(entity.start, entity.end, f"outer{number % 150}"))
        if " " in entity.text:
            end = entity.start + entity.text.index(" ")
            spans.append(Span(entity.start, end, f"inner{number // 150 % 50}"))
    copy = Document(document.text, sentences=document.sentences)
    copy.add_entities(spans)
    return copy


def run(source: str) -> None:
    documents = read_documents(source)
    for corpus in (documents, list(map(_relabelled, documents))):
        with tempfile.TemporaryDirectory() as name:
            write_file(path := Path(name, "train.jsonl"), jsonl_lines(corpus))
            started = time.process_time()
            options = Options.of(path, encoder="none")
            dataset = make_dataset(options)
            run = Runs(make_recipe(options, dataset), Path(name), -1).trial(Choice(), dataset)
            ready = time.process_time()
            for batch in islice(run.trainer.data_loader, _STEPS):
                run.model(**batch)["loss"].backward()
            sizes = [len(tags.labels) for tags in run.model.tag_sets]
            print(
                f"{sum(sizes)} labels in groups of {sizes}: {ready - started:.1f} s to set up,"
                f" {1000 * (time.process_time() - ready) / _STEPS:.0f} ms a step"
            )
