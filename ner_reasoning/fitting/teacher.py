"""`fit --unlabelled`: a teacher's labels for raw text."""

from pathlib import Path

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, Paths
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.fitting.folder import ARCHIVE, DATA, TEACHER
from ner_reasoning.fitting.plan import Plan, checksum
from ner_reasoning.labelling.first_labels import label
from ner_reasoning.tagging.rows import read_record
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.texts import Texts


def checked_texts(unlabelled: Paths) -> list[Path]:
    """A bad line must not wait for the teacher's training to show."""
    texts, settings = Texts(unlabelled), Settings()
    if not all(file.is_file() for file in texts.files):
        raise DataError("--unlabelled takes regular files, not a pipe")
    for line in texts.lines():
        if not isinstance(row := read_record(line.record(), settings), Document):
            raise DataError(f"{line.where}: {row['error']}")
    return texts.files


def teach(texts: list[Path], folder: Path, plan: Plan) -> list[Document]:
    """The texts with the teacher's labels."""
    teacher = folder / TEACHER / ARCHIVE
    saved = folder / DATA / f"taught.{checksum([*map(str, texts), str(teacher)])}.jsonl"
    if not saved.exists():
        label(texts, saved, model=teacher)
    return list(map(plan.split, read_documents(saved)))
