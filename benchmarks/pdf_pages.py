"""Measures the CPU time, the size and the memory of a PDF's copy, without its tagging.

With no file it takes full pages of the licence, in Times at 11 points. Every 20th word is hidden.
"""

import os
import re
import resource
import tempfile
import textwrap
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from typing import IO

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.pdf import PdfFile
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.text.replacements import Replacement


def licence_pages(count: int) -> bytes:
    words = re.findall(r"[\w,.]+", (Path(__file__).parents[1] / "LICENSE").read_text())
    lines = cycle(textwrap.wrap(" ".join(words), 95))
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(count))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {count}/Kids[{kids}]/MediaBox[0 0 595 842]"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>",
    ]
    for _ in range(count):
        text = " ".join(f"({line}) '" for line in islice(lines, 50))
        content = f"BT /F 11 Tf 14 TL 72 780 Td {text} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def measure(name: str, file: IO[bytes]) -> None:
    started = sum(os.times()[:4])  # This counts Tesseract's time too.
    source = PdfFile(file, ".pdf", FileOptions())
    words = list(re.finditer(r"\w+", source.text))
    replacements = [Replacement(*word.span(), word[0], "PER", "[PER]") for word in words[::20]]
    with tempfile.TemporaryFile() as copy:
        write_checked(source, replacements, copy)
        size = copy.seek(0, os.SEEK_END)
    seconds, pages = sum(os.times()[:4]) - started, len(source.pages)
    print(
        f"{name}: {len(words) // pages} words, {seconds / pages:.2f} s and"
        f" {size / pages / 1000:.0f} KB a page; peak memory"
        f" {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
    )


def run(files: list[Path], pages: int = 10) -> None:
    for path in files:
        with open(path, "rb") as opened:
            measure(path.name, opened)
    if not files:
        measure("licence", BytesIO(licence_pages(pages)))
