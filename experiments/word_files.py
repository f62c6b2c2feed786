"""Compares our text of Word and PowerPoint files with LibreOffice's, and checks their copies.

    python -m experiments.word_files FOLDER WORK

Every long capitalised word is hidden as if it were a name. LibreOffice then prints each file and
each copy. The copy must show none of those words, and all the others that the original showed.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.text.replacements import Replacement

# Digits are left out, since LibreOffice writes the numbers of pages, notes and lists.
# Chinese is compared by character.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")
_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")


def printed_words(files: list[Path], folder: Path) -> dict[str, set[str]]:
    """Gives the words on the pages of each file that LibreOffice can open."""
    profile = f"-env:UserInstallation={(folder.parent / 'profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, *map(str, files)], check=True, capture_output=True)
    return {
        pdf.stem: set(_WORD.findall(subprocess.check_output(["pdftotext", pdf, "-"], text=True)))
        for pdf in folder.glob("*.pdf")
    }


def redact(file: Path, target: Path) -> set[str]:
    """Writes the copy, and gives the words that were hidden."""
    with file.open("rb") as original:
        source = next(open_documents(original, file.name, FileOptions()))
        names = [Replacement(*n.span(), n[0], "X", "[0]") for n in _NAME.finditer(source.text)]
        with target.open("w+b") as copy:
            write_checked(source, names, copy)
    return {name.text for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    files = sorted([*args.folder.glob("*.docx"), *args.folder.glob("*.pptx")])
    if len({file.stem for file in files}) < len(files):
        parser.error("LibreOffice names each PDF after its file's stem, so no two may share one.")
    (copies := args.work / "copies").mkdir(parents=True)
    hidden = {}
    for file in files:
        try:
            hidden[file.stem] = redact(file, copies / file.name)
        except Refusal as refusal:
            print(f"{file.name} was refused: {refusal}")
    before = printed_words(files, args.work / "before")
    after = printed_words(sorted(copies.iterdir()), args.work / "after")
    totals = Counter(files=len(files), copies=len(hidden), opened=len(after))
    for name in sorted(before.keys() & after.keys()):
        shown, lost = after[name] & hidden[name], before[name] - after[name] - hidden[name]
        totals.update(
            words=len(before[name]), hidden=len(hidden[name]), shown=len(shown), lost=len(lost)
        )
        if shown or lost:
            print(f"{name}: still shown {sorted(shown)}, lost {sorted(lost)}")
    print(dict(totals))


if __name__ == "__main__":
    main()
