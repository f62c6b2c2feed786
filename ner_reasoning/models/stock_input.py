"""Turns the `tokens` and `tags` of a sentence reader into a batch of one-sentence documents."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.nn.util import get_text_field_mask

from ner_reasoning.corpus.tags import require_tag, tags_to_spans
from ner_reasoning.data.document_field import ENTITY_LABELS, Chunk, DocumentBatch
from ner_reasoning.data.sentence_instances import TAG_NAMESPACE
from ner_reasoning.data.tensors import SentenceGroup
from ner_reasoning.inference.decoding.sections import Section
from ner_reasoning.text.characters import canonical
from ner_reasoning.text.document import Document


def entity_labels(vocab: Vocabulary) -> list[str]:
    """Gives the labels that `ner_documents` counted, or else those in a stock reader's tags."""
    if ENTITY_LABELS in vocab.get_namespaces():
        return sorted(vocab.get_token_to_index_vocabulary(ENTITY_LABELS))
    tags = vocab.get_token_to_index_vocabulary(TAG_NAMESPACE)
    return sorted({require_tag(tag).label for tag in tags} - {""})


def as_document_batch(
    tokens: TextFieldTensors,
    tags: Optional[torch.Tensor],
    metadata: Optional[Sequence[dict[str, Any]]],
    vocab: Vocabulary,
) -> DocumentBatch:
    lengths = get_text_field_mask(tokens).sum(1).tolist()
    documents = []
    for row, length in enumerate(lengths):
        known = metadata[row] if metadata else {}
        if "document" in known:
            documents.append(known["document"])
            continue
        ids = [] if tags is None else tags[row, :length].tolist()
        spans = tags_to_spans(
            [require_tag(vocab.get_token_from_index(i, TAG_NAMESPACE)) for i in ids]
        )
        # Every row of the tensors must stay a token, even a blank one.
        words = [word if canonical(word) else "_" for word in known.get("words", ["_"] * length)]
        documents.append(Document.from_tokens([words], spans))
    sections = [Section(row, d, d.sentences or []) for row, d in enumerate(documents)]
    group = SentenceGroup(torch.arange(len(documents)), tokens)
    return DocumentBatch(documents, [Chunk(sections, [group])], has_gold=tags is not None)
