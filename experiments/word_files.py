"""Our text of some Word files against LibreOffice's, word for word; and their redaction.

    python -m experiments.word_files FOLDER WORK

LibreOffice's text export has only the body, so its PDF is compared too. Each file is then redacted,
with every capitalised word as a name, and LibreOffice must open the result.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path

from ner_reasoning.files.word import word_text
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.redaction.word import redact_word
from ner_reasoning.redaction.word.checking import check_word
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError

# Digits are left out, since LibreOffice writes the numbers of pages, notes and lists.
# Chinese is compared by character.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+")
_NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")


def export(files: list[Path], form: str, folder: Path) -> None:
    """Files that were exported before are passed over."""
    suffix = form.partition(":")[0]
    if new := [file for file in files if not (folder / f"{file.stem}.{suffix}").exists()]:
        profile = f"-env:UserInstallation={(folder.parent / 'profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", str(folder)]
        subprocess.run([*command, *map(str, new)], check=True, capture_output=True)


def words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.replace("\u00ad", "").casefold()))


def compare(files: list[Path], folder: Path) -> None:
    export(files, "pdf", folder)
    totals: Counter[str] = Counter()
    for file in files:
        ours = words(word_text(file)[0])
        exported = words((folder / f"{file.stem}.txt").read_text("utf-8-sig"))
        pdf = ["pdftotext", str(folder / f"{file.stem}.pdf"), "-"]
        printed = words(subprocess.run(pdf, check=True, capture_output=True, text=True).stdout)
        # A header is printed on each page, so the PDF's words are not counted.
        lost = {"text": list((exported - ours).elements()), "PDF": sorted(set(printed) - set(ours))}
        totals.update({"words of text": exported.total(), "distinct words of PDF": len(printed)})
        for form, missing in lost.items():
            totals[f"lost from {form}"] += len(missing)
            if missing:
                print(f"{file.name}: lost from the {form}: {' '.join(missing[:20])}")
    print(f"{len(files)} files: {dict(totals)}")


def redact_all(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for file in files:
        document = Document(word_text(file)[0])
        document.add_entities(Span(*name.span(), "X") for name in _NAME.finditer(document.text))
        try:
            content, shown, _ = redact_word(file, Redactor()(document))
            check_word(content, shown)
        except DataError as error:
            print(f"{file.name}: {error}")
            continue
        written.append(folder / file.name)
        written[-1].write_bytes(content)
    export(written, "pdf", folder)
    opened = sum(file.with_suffix(".pdf").exists() for file in written)
    print(f"{len(written)} files were redacted, and LibreOffice opened {opened}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    files = sorted(args.folder.glob("*.docx"))
    export(files, "txt:Text (encoded):UTF8", args.work / "exported")
    opened = [file for file in files if (args.work / "exported" / f"{file.stem}.txt").exists()]
    print(f"LibreOffice cannot open {[file.name for file in files if file not in opened]}")
    compare(opened, args.work / "exported")
    redact_all(opened, args.work / "redacted")


if __name__ == "__main__":
    main()
