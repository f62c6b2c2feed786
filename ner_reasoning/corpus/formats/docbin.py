"""Reads and writes spaCy's DocBin files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.formats.prelabels import PRELABELS, apply_note, note_of
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.writing import fit_tokens
from ner_reasoning.files.saving import replacing
from ner_reasoning.text.characters import has_surrogate
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted


def read_docbin(path: Path, reading: Reading) -> Iterator[Document]:
    """Reads `doc.ents` and the span group `sc`, or only the group that `fields` names."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    key = (reading.options.fields or {}).get("entities")
    try:
        docs = list(DocBin().from_disk(path).get_docs(Vocab()))
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each raise their own.
        raise DataError(f"{path}: not a spaCy DocBin: {error}") from None
    for number, doc in enumerate(docs, start=1):
        where = f"{path}, document {number}"
        if not (key or reading.options.reviewed or any(map(len, doc.spans.values()))):
            doc = _annotated(doc, where, reading)
            if doc is None:
                continue
        if doc.has_annotation("SENT_START", require_complete=True) and len(doc):
            tokens = [[(t.idx, t.idx + len(t)) for t in sentence] for sentence in doc.sents]
            document = Document.from_offsets(doc.text, tokens)
        else:
            document = Document(doc.text)
        document.place = where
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
        apply_note(document, None if reading.options.reviewed else doc.user_data.get(PRELABELS))
        yield document


def _annotated(doc: Any, where: str, reading: Reading) -> Any:
    """Keeps the sentences in which spaCy has an entity tag for every token, if there are any."""
    from spacy.tokens import Doc

    def is_whole(tokens: Any) -> bool:
        return all(token.ent_iob or token.is_space for token in tokens)

    # An empty group says that someone looked, unless the entities say otherwise.
    if is_whole(doc) or ("sc" in doc.spans and not doc.ents):
        return doc
    sentences = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    kept = [sentence.as_doc() for sentence in sentences if is_whole(sentence)]
    reading.skipped.append(
        f"{where}: {len(sentences) - len(kept)} of its {counted(len(sentences), 'sentence')} had"
        " tokens with no annotation; `reviewed` takes those for no entity"
    )
    return Doc.from_docs(kept) if kept else None


def write_docbin(documents: Sequence[Document], path: Path) -> None:
    """Writes split documents. `doc.ents` gets the longest entities, and the group `sc` all."""
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, packed = Vocab(), DocBin(store_user_data=True)
    for document in map(fit_tokens, documents):
        if has_surrogate(document.text):
            raise DataError(
                f"{path}: spaCy cannot hold the lone surrogate in {document.text!a:.60}"
            )
        doc = Doc(vocab, **_spacy_tokens(document))
        doc.spans["sc"] = [doc.char_span(*span) for span in document.spans()]
        doc.ents = [doc.char_span(*span) for span in keep_longest(document.spans())[0]]
        doc.user_data[PRELABELS] = note_of(document)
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
