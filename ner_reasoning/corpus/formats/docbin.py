"""spaCy's DocBin files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError


def read_docbin(path: Path, key: Optional[str]) -> Iterator[Document]:
    """Entities are `doc.ents` and the span group `sc`, where spaCy keeps overlapping ones, or
    else only the group `key`.
    """
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = list(DocBin().from_disk(path).get_docs(Vocab()))
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each raise their own
        raise DataError(f"{path}: not a spaCy DocBin: {error}") from None
    for number, doc in enumerate(docs, start=1):
        if doc.has_annotation("SENT_START", require_complete=True) and len(doc):
            tokens = [[(t.idx, t.idx + len(t)) for t in sentence] for sentence in doc.sents]
            document = Document.from_offsets(doc.text, tokens)
        else:
            document = Document(doc.text)
        document.place = f"{path}, document {number}"
        found = list(doc.spans.get(key, [])) if key else [*doc.ents, *doc.spans.get("sc", [])]
        others = [name for name, group in doc.spans.items() if len(group) and name != key]
        if others and not found and key not in doc.spans:
            raise DataError(
                f'{document.place}: if the span group "{others[0]}" holds the entities, set'
                f' `fields` to {{entities: "{others[0]}"}}'
            )
        if not (key or all(span.label_ for span in found)):
            raise DataError(
                f'{document.place}: a span has no label; with `fields` set to {{entities: "sc"}},'
                " it takes its group's name"
            )
        document.add_entities(Span(s.start_char, s.end_char, s.label_ or key or "") for s in found)
        yield document
