"""Our text of HTML, PDF and Excel files against another program's, word for word.

    python -m experiments.other_files FILE...

LibreOffice exports each HTML page as text, and saves it as a PDF and, a line a row, as a workbook.
A PDF that is given is compared with poppler's `pdftotext`.
"""

import csv
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from ner_reasoning.inference.tagging.texts import Texts


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text)))


def compare(kind: str, file: Path, expected: str) -> None:
    inputs = list(Texts(file).inputs())
    ours = "\n".join(item.text for item in inputs)
    missing = words(expected) - words(ours)
    # A word that we cut or join differently still has its letters in our text.
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", ours))
    lost = [word for word in missing if word not in letters]
    print(
        f"{kind} {file.name}: {words(expected).total()} words, {missing.total()} differ"
        f" {list(missing)[:8]}, {len(lost)} lost {lost[:8]}",
        *(item.refusal for item in inputs if item.refusal),
    )


def save_as(kind: str, files: list[Path], folder: Path, read_as: str) -> list[Path]:
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", f"--infilter={read_as}", "--convert-to", kind]
    subprocess.run([*command, "--outdir", folder, *files], check=True, capture_output=True)
    return [folder / f"{file.stem}.{kind.partition(':')[0]}" for file in files]


def compare_pages(pages: list[Path], folder: Path) -> None:
    exports = save_as("txt:Text (encoded):UTF8", pages, folder, "HTML (StarWriter)")
    texts = [export.read_text(encoding="utf-8-sig") for export in exports]
    tables = [export.with_suffix(".csv") for export in exports]
    for table, text in zip(tables, texts, strict=True):
        with open(table, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([line] for line in ["text", *text.splitlines()])
    saved = {
        "HTML": pages,
        "PDF": save_as("pdf", pages, folder, "HTML (StarWriter)"),
        "Excel": save_as("xlsx", tables, folder, "CSV:44,34,76,1,1/2"),  # one column, of text
    }
    for kind, files in saved.items():
        for path, text in zip(files, texts, strict=True):
            compare(kind, path, text)


if __name__ == "__main__":
    given = list(map(Path, sys.argv[1:]))
    for pdf in (file for file in given if file.suffix == ".pdf"):
        compare("poppler", pdf, subprocess.check_output(["pdftotext", pdf, "-"], text=True))
    if html := [file for file in given if file.suffix != ".pdf"]:
        with tempfile.TemporaryDirectory() as scratch:
            compare_pages(html, Path(scratch))
