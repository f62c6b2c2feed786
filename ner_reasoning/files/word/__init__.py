"""The whole text of a Word file, and the place in the file that each character came from."""

from pathlib import Path

from ner_reasoning.files.word.package import open_package
from ner_reasoning.files.word.text import read_text
from ner_reasoning.text.errors import located


def word_text(path: Path) -> tuple[str, list[str]]:
    """The text, and a sentence for each kind of thing in the file that could not be read."""
    with located(str(path)), open_package(path) as package:
        text = read_text(package).text
        kinds = [link.kind for part in package.stories() for link in package.links(part).values()]
    losses = []
    if objects := kinds.count("oleObject") + kinds.count("package"):
        losses.append(f"embedded objects, such as spreadsheets, are not read, and it has {objects}")
    if "image" in kinds and not text:
        losses.append("it has pictures and no text; a scan needs OCR first")
    return text, losses
