"""The labelling loop: python -m experiments.loop teach|planted|listed OUTPUT.

All use CoNLL-2003's 100 documents and the other 846, but `teach` takes --corpus peoples_daily too.
"""

import argparse
import os
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ner_reasoning
from experiments.few_documents import files_of
from experiments.shared_cache import shared_cache
from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.inference.tagging.workers import tune_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=["teach", "planted", "listed"])
    parser.add_argument("output", type=Path)
    parser.add_argument("--corpus", choices=["conll", "peoples_daily"], default="conll")
    parser.add_argument("--seed", type=int, default=13)
    args = parser.parse_args()
    tune_process()
    with shared_cache(args.output):
        folder = args.output / f"{args.experiment}-{args.corpus}-{args.seed}"
        globals()[args.experiment](folder, args.corpus, args.seed)


def _small(name: str) -> Path:
    return Path(os.environ["NER_DATA"], "small", name)


def _saved(documents: Iterable[Document], path: Path) -> Path:
    write_file(path, jsonl_lines(documents))
    return path


def _f1(scores: dict[str, Any]) -> str:
    return f"{100 * scores['overall']['f1']:.2f}"


def teach(folder: Path, corpus: str, seed: int) -> None:
    """The teacher is the run of `few_documents` with this seed, which is made if it is missing."""
    files, texts = files_of(corpus), _small(f"{corpus}_unlabelled.jsonl.gz")
    teacher = folder.with_name(f"{corpus}-{seed}")
    if not teacher.exists():
        fit_folder(Options.of(seed=seed, **files), teacher)
    scores = fit_folder(Options.of(unlabelled=texts, teacher=teacher, seed=seed, **files), folder)
    # The shared cache spares the teacher its encoder, so the speeds in `teaching` mean nothing.
    for model in ("teacher", "student"):
        print(f"{model}: test {100 * scores['teaching'][model]['f1']:.2f}")
    print(f"student: dev {_f1(scores['dev'])}")


def planted(folder: Path, corpus: str, seed: int) -> None:
    """A twentieth of the entities get another label, are dropped, or take in the next token."""
    rng, documents = random.Random(seed), read_documents(files_of(corpus)["train"])
    labels = sorted({entity.label for document in documents for entity in document.entities})
    every = [(n, entity) for n, document in enumerate(documents) for entity in document.entities]
    errors = rng.sample(every, len(every) // 20)
    for turn, (number, entity) in enumerate(errors):
        document = documents[number]
        document.entities.remove(entity)
        tokens = (own for own in document.sentences or [] if own[0][0] <= entity.start < own[-1][1])
        end = next((end for start, end in next(tokens) if start > entity.end), None)
        is_free = end and not any(entity.end <= other.start < end for other in document.entities)
        if turn % 3 == 0 and end and is_free:
            document.add_entities([entity.span._replace(end=end)])
        elif turn % 3 != 1:
            others = [label for label in labels if label != entity.label]
            document.add_entities([entity.span._replace(label=rng.choice(others))])
    path = _saved((replace(d, id=n) for n, d in enumerate(documents)), folder / "planted.jsonl")
    (report,) = ner_reasoning.check_data(path, model=True)
    places = {(f"document {number}", entity.start) for number, entity in errors}
    hits = [
        any(
            side and (row["document"], side["start"]) in places
            for side in (row["gold"], row["model"])
        )
        for row in report["disputed"]
    ]
    print(
        f"{sum(hits[:50])} of the top 50 are planted; {sum(hits)} of all {len(hits)};"
        f" {len(errors)} were planted"
    )


def listed(folder: Path, corpus: str, seed: int) -> None:
    """Labels from the name list alone, taken as partial and as complete. Scored on CoNLL's dev."""
    labelled = folder / "partial.jsonl"
    ner_reasoning.label(files_of(corpus)["train"], labelled, names=_small("conll_names.tsv"))
    whole = _saved(
        (replace(d, partial={}) for d in read_documents(labelled)), folder / "complete.jsonl"
    )
    for path in (labelled, whole):
        scores = fit_folder(
            Options.of(path, test=files_of("conll_all")["dev"], seed=seed), folder / path.stem
        )
        print(path.stem, scores["test"]["overall"])


if __name__ == "__main__":
    main()
