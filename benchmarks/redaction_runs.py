"""Measures `redact` beside `tag` on a corpus, and on folders of a growing number of files."""

import os
import random
import string
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ner_reasoning import read_documents


def measure(*arguments: object) -> tuple[float, int]:
    """Gives a command's CPU seconds, with its sandbox's, and its peak memory in MB."""
    command = [sys.executable, "-m", "ner_reasoning_launcher", *map(str, arguments)]
    process = subprocess.Popen([*command, "--workers", "1"], stderr=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def write_texts(folder: Path, texts: list[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:05}.txt").write_text(text, encoding="utf-8")
    return folder


def note(seed: int) -> str:
    """Makes a note with a name of its own, so that the run's pool of names keeps growing."""
    letters = "".join(random.Random(seed).choices(string.ascii_lowercase, k=7))
    return f"Dr Anna {letters.title()} signed."


def run(model: str, corpus: str, repeat: int = 6, files: Sequence[int] = (1_000, 10_000)) -> None:
    """Repeats the corpus, so that starting up counts for little."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        texts = write_texts(work / "texts", [each.text for each in read_documents(corpus)] * repeat)
        tag = measure("tag", model, texts, "-o", work / "tagged.jsonl")[0]
        redact = measure("redact", model, texts, "-o", work / "copies")[0]
        print(f"tag {tag:.1f} s, redact {redact:.1f} s: {tag / redact:.2f} of tag's rate")
        for count in files:
            notes = write_texts(work / f"notes{count}", list(map(note, range(count))))
            outputs = ["-o", work / f"copies{count}", "--key", work / f"key{count}.jsonl"]
            seconds, memory = measure("redact", model, notes, *outputs, "--numbering", "run")
            print(f"{count:,} files: {seconds:.1f} s, {memory} MB")
