"""Gives a sentence as the `tokens` and `tags` that stock models take."""

import logging
from collections.abc import Iterator
from itertools import chain

from allennlp.data import Instance, Vocabulary
from allennlp.data.fields import MetadataField, SequenceLabelField, TextField

from ner_reasoning.corpus.alignment import document_tags
from ner_reasoning.data.boundary_indexer import SplitToken
from ner_reasoning.data.splitting_rules import SPLITTING
from ner_reasoning.inference.decoding.sections import Section
from ner_reasoning.text.document import Document, Entity

logger = logging.getLogger(__name__)

TAG_NAMESPACE = "labels"


class BioulField(SequenceLabelField):
    """BIOUL is the one scheme with end tags that stock models constrain and score rightly."""

    def __init__(self, tags: list[str], tokens: TextField, rules: int) -> None:
        super().__init__(tags, tokens, TAG_NAMESPACE)
        self._rules = rules  # These split raw text.

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        # All four, so that dev may hold a tag that training lacks.
        for label in {tag[2:] for tag in self.labels if tag != "O"}:
            for letter in "BILU":
                counter[TAG_NAMESPACE][f"{letter}-{label}"] += 1
        counter[TAG_NAMESPACE]["O"] += len(self.labels)
        counter[SPLITTING][str(self._rules)] += 1

    def index(self, vocab: Vocabulary) -> None:
        known = vocab.get_token_to_index_vocabulary(TAG_NAMESPACE)
        for label in {tag[2:] for tag in self.labels if tag not in known}:
            logger.warning(
                "the label %s is not in the vocabulary: entity_tagger counts it as missed, but a"
                " stock model's metrics see O there",
                label,
            )
        self._indexed_labels = [known.get(tag, known["O"]) for tag in self.labels]


def text_field(document: Document) -> TextField:
    """Makes one field of all the tokens of a split document."""
    section = Section(0, document, document.sentences or [])
    return TextField(list(map(SplitToken, chain(*section.words), chain(*section.boundaries))))


def sentence_instances(document: Document, rules: int) -> Iterator[Instance]:
    """Makes one for each sentence. `metadata` has its `words`, and its gold as `document`."""
    sentences = document.sentences or []
    entities = iter(sorted(document.entities, key=lambda entity: entity.start))
    waiting = next(entities, None)
    for row, tags in enumerate(document_tags(document, "BIOUL")):
        inside: list[Entity] = []
        while waiting and (row == len(sentences) - 1 or waiting.start < sentences[row + 1][0][0]):
            inside.append(waiting)
            waiting = next(entities, None)
        sentence = Document(document.text, inside, document.id, [sentences[row]])
        (words,) = sentence.tokens()
        tokens = text_field(sentence)
        yield Instance(
            {
                "tokens": tokens,
                "tags": BioulField(tags, tokens, rules),
                "metadata": MetadataField({"words": words, "document": sentence}),
            }
        )
