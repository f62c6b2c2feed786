"""Documents in the formats that annotation tools import."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.characters import has_surrogate, utf16_offsets
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.saving import replacing, write_file
from ner_reasoning.corpus.writing import fit_tokens, json_line

_LINE = re.compile(r"\S([^\r\n]*\S)?")


def write_label_studio(documents: Sequence[Document], path: Path, as_predictions: bool) -> None:
    """Tasks, whose offsets count code points, and beside them the project's labelling config."""
    tasks = []
    for document in documents:
        results = [label_studio_region(n, e.to_json()) for n, e in enumerate(document.entities)]
        own_id = {} if document.id is None else {"ner_reasoning_id": document.id}
        key = "predictions" if as_predictions else "annotations"
        task = {"data": {"text": document.text, **own_id}, key: [{"result": results}]}
        tasks.append(json_line(task).rstrip("\n"))
    write_file(path, ["[\n", ",\n".join(tasks), "\n]\n"])
    choices = "".join(f"    <Label value={quoteattr(label)}/>\n" for label in _labels(documents))
    config = (
        f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n</View>\n'
    )
    write_file(labelling_config_of(path), [config])


def label_studio_region(
    number: int, entity: dict[str, Any], control: str = "label", target: str = "text"
) -> dict[str, Any]:
    value = {**{key: entity[key] for key in ("start", "end", "text")}, "labels": [entity["label"]]}
    return {
        "id": f"e{number}",
        "from_name": control,
        "to_name": target,
        "type": "labels",
        "value": value,
    }


def labelling_config_of(tasks: Path) -> Path:
    return tasks.with_name(f"{tasks.name}.xml")


def doccano_lines(documents: Sequence[Document]) -> Iterator[str]:
    """doccano counts UTF-16 units. It hands other keys back on export, so one of them says that."""
    for document in documents:
        units = utf16_offsets(document.text)
        spans = [[units[start], units[end], label] for start, end, label in document.spans()]
        own_id = {} if document.id is None else {"ner_reasoning_id": document.id}
        yield json_line({"text": document.text, "label": spans, "offsets": "utf-16", **own_id})


def write_docbin(documents: Sequence[Document], path: Path) -> None:
    """Of split documents. `doc.ents` has the longest entities, and `doc.spans["sc"]` has all."""
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, packed = Vocab(), DocBin()
    for document in map(fit_tokens, documents):
        if has_surrogate(document.text):
            raise DataError(
                f"{path}: spaCy cannot hold the lone surrogate in {document.text!a:.60}"
            )
        doc = Doc(vocab, **_spacy_tokens(document))
        doc.spans["sc"] = [doc.char_span(*span) for span in document.spans()]
        doc.ents = [doc.char_span(*span) for span in keep_longest(document.spans())[0]]
        packed.add(doc)
    with replacing(path) as file:
        file.write(packed.to_bytes())


def _spacy_tokens(document: Document) -> dict[str, list[Any]]:
    """spaCy keeps one space after a token, and makes any other gap a token of its own."""
    text, position = document.text, 0
    rows: list[tuple[str, bool, bool]] = []
    for sentence in document.sentences or []:
        for number, (start, end) in enumerate(sentence):
            if position < start:
                rows.append((text[position:start], False, not rows))
            has_space = text.startswith(" ", end)
            rows.append((text[start:end], has_space, number == 0))
            position = end + has_space
    if position < len(text):
        rows.append((text[position:], False, not rows))
    keys = ("words", "spaces", "sent_starts")
    return {key: [row[column] for row in rows] for column, key in enumerate(keys)}


def write_brat(documents: Sequence[Document], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DataError(f"{folder}: brat's files need a new or empty folder")
    if spaced := [label for label in _labels(documents) if len(label.split()) > 1]:
        raise DataError(f"brat's labels cannot hold spaces, so rename {spaced} with --labels")
    for number, document in enumerate(documents, start=1):
        name = f"{number:0{len(str(len(documents)))}}"
        # Our reader takes a first U+FEFF for the file's BOM.
        text = re.sub("^\ufeff", " ", document.text)
        lines = []
        for index, entity in enumerate(document.entities, start=1):
            # An annotation cannot hold a line break, so such an entity is written in fragments.
            fragments = list(_LINE.finditer(text, entity.start, entity.end))
            offsets = ";".join(f"{own.start()} {own.end()}" for own in fragments)
            lines.append(
                f"T{index}\t{entity.label} {offsets}\t{' '.join(f[0] for f in fragments)}\n"
            )
        write_file(folder / f"{name}.txt", [text])
        write_file(folder / f"{name}.ann", lines)
    labels = "".join(f"{label}\n" for label in _labels(documents))
    write_file(
        folder / "annotation.conf", [f"[entities]\n{labels}[relations]\n[events]\n[attributes]\n"]
    )


def _labels(documents: Sequence[Document]) -> list[str]:
    return sorted({entity.label for document in documents for entity in document.entities})
