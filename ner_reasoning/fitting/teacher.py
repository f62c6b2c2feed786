"""`fit --unlabelled`: a teacher's labels for raw text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.folder import TEACHER, WORK
from ner_reasoning.fitting.options import Options
from ner_reasoning.labelling.first_labels import label
from ner_reasoning.tagging.rows import read_record
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.texts import Texts


def check_texts(unlabelled: Sequence[str]) -> None:
    """A bad line must not wait for the teacher's training to show."""
    texts, settings = Texts(unlabelled), Settings()
    if not all(file.is_file() for file in texts.files):
        raise DataError("--unlabelled takes regular files, not a pipe")
    for line in texts.lines():
        row = read_record(line.record(), settings)
        if not isinstance(row, Document):
            raise DataError(f"{line.where}: {row['error']}")


def teacher_options(student: Options) -> Options:
    return replace(student, preset="balanced", unlabelled=(), test=(), vectors=None)


def taught(dataset: Dataset, unlabelled: Sequence[str], folder: Path) -> Dataset:
    """Adds the texts to the dataset, with the labels of the folder's teacher."""
    saved = folder / WORK / "taught.jsonl"
    if not saved.exists():
        label(unlabelled, saved, model=folder / TEACHER)
    cut = dataset.splitter if dataset.keeps_tokens else dataset.splitter.as_raw
    return dataset.with_guesses(list(map(cut, read_documents(saved))))
