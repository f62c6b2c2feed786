"""spaCy's DocBin files."""

from collections.abc import Iterator
from pathlib import Path

from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError


def read_docbin(path: Path) -> Iterator[Document]:
    """Entities are `doc.ents` and the span group `sc`, where spaCy keeps overlapping ones."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = list(DocBin().from_disk(path).get_docs(Vocab()))
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each raise their own
        raise DataError(f"{path}: not a spaCy DocBin: {error}") from None
    for doc in docs:
        if doc.has_annotation("SENT_START", require_complete=True) and len(doc):
            tokens = [[(t.idx, t.idx + len(t)) for t in sentence] for sentence in doc.sents]
            document = Document.from_offsets(doc.text, tokens)
        else:
            document = Document(doc.text)
        found = [*doc.ents, *doc.spans.get("sc", [])]
        document.add_entities(Span(span.start_char, span.end_char, span.label_) for span in found)
        yield document
