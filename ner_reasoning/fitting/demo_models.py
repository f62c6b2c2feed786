"""Trains and runs an English and a Chinese model on the small corpora that ship with us."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from itertools import repeat
from pathlib import Path
from typing import Any

import torch

from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.fitting.run_folder import ARCHIVE, REPORT, private_folder
from ner_reasoning.loading import load
from ner_reasoning.shipped import shipped
from ner_reasoning.text.languages import LANGUAGES


def demo(output: Path, force: bool = False) -> Iterator[str]:
    """Says what each language's model makes of new text. They train side by side."""
    names = [language.demo for language in LANGUAGES.values() if language.demo]
    with ProcessPoolExecutor(len(names), multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(_demo, names, repeat(output), repeat(force))


def demo_options(name: str) -> Options:
    corpus = shipped(f"fixtures/demo/{name}")
    splits = {split: corpus / f"{split}.jsonl" for split in ("train", "dev", "test")}
    lexicon = corpus / "lexicon.txt"
    return Options.of(encoder="none", lexicon=lexicon if lexicon.exists() else None, **splits)


def _demo(name: str, output: Path, force: bool) -> str:
    torch.set_num_threads(1)
    folder = output / name
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stderr(nowhere):
        scores = fit_folder(demo_options(name), folder, "cpu", force)["test"]

    texts = read_documents(shipped(f"fixtures/demo/{name}/input.jsonl"))
    rows = [document.to_json() for document in load(folder / ARCHIVE, explain=True).pipe(texts)]
    check_output(predictions := folder / "predictions.jsonl", force=force)
    write_file(predictions, map(json_line, rows))
    first_pass = scores["first_pass_f1"] or scores["last_pass_f1"]
    heading = (
        f"\n{folder / ARCHIVE}: held-out F1 {100 * scores['overall']['f1']:.1f}"
        f" (first pass {100 * first_pass:.1f}); see {private_folder(folder) / REPORT}"
    )
    return "\n".join([heading, *(line for row in rows for line in _describe(row))])


def _describe(row: dict[str, Any]) -> Iterator[str]:
    yield f"\n{row['text']}"
    matches = [match for passage in row["lexicon"] for match in passage["matches"]]
    for entity in row["entities"]:
        notes = []
        if (before := entity["first_pass_label"]) != entity["label"]:
            quotes = ", ".join(dict.fromkeys(f'"{m["text"]}"' for m in entity["evidence"]))
            notes.append(f"the first pass had {before or 'no such entity'}")
            notes += [f"the second saw {quotes}"] if quotes else []
        inside = (m for m in matches if entity["start"] <= m["start"] and m["end"] <= entity["end"])
        if words := ", ".join(dict.fromkeys(match["text"] for match in inside)):
            notes.append(f"the word list has {words}")
        reasons = f"  ({'; '.join(notes)})" if notes else ""
        yield f"  {entity['label']:4} {entity['confidence']:.2f}  {entity['text']}{reasons}"
