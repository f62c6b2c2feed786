"""`fit --unlabelled`: a teacher's labels for raw text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.options import Options
from ner_reasoning.labelling.first_labels import label
from ner_reasoning.loading import load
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


def taught(dataset: Dataset, options: Options, teacher: PathOrStr, saved: Path) -> Dataset:
    """Adds the unlabelled texts to the dataset, with those of the teacher's labels that it has."""
    labels = {entity.label for document in dataset.train for entity in document.entities}
    if not saved.exists():
        offered = set(load(teacher).labels) if options.teacher else labels
        if not labels & offered:
            raise DataError(f"{teacher} gives {sorted(offered)}, and the gold has {sorted(labels)}")
        label(options.unlabelled, saved, model=teacher, labels=sorted(labels & offered))
    guessed = read_documents(saved)
    # A teacher says nothing of a label that it lacks.
    lacked = labels - {entity.label for document in guessed for entity in document.entities}
    cut = dataset.splitter if dataset.keeps_tokens else dataset.splitter.as_raw
    partial = dict.fromkeys(sorted(lacked), 0)
    return dataset.with_guesses([replace(cut(document), partial=partial) for document in guessed])
