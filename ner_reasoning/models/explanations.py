"""Why the model decided as it did: the first pass, the evidence, and the lexicon's attention."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from allennlp.data import Vocabulary

from ner_reasoning.corpus.document import Span
from ner_reasoning.data.document_field import DocumentBatch, Part
from ner_reasoning.data.name_indexer import NameIndexer
from ner_reasoning.inference.explanation import (
    Change,
    ExplainedDocument,
    LexiconPassage,
    WordMatch,
)
from ner_reasoning.models.analysis import Analysis
from ner_reasoning.modules.decoders import Decoding
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.token_embedders.lexicon_memory import MemoryReading


def add_explanations(
    documents: Sequence[ExplainedDocument], decoders: Iterable[torch.nn.Module], analysis: Analysis
) -> None:
    """`documents` are those of the whole batch, and `analysis` is of one of its parts."""
    for decoder, decodings in zip(decoders, analysis.decodings, strict=True):
        if isinstance(decoder, ReasoningDecoder) and len(decodings) > 1:
            _add_changes(documents, decoder, decodings, analysis)
    for readings in analysis.readings:
        for number, passage in _lexicon(analysis.part, readings):
            documents[number].lexicon.append(passage)


def add_name_matches(
    documents: Sequence[ExplainedDocument],
    batch: DocumentBatch,
    indexer: NameIndexer,
    vocab: Vocabulary,
) -> None:
    """The listed names that the model was shown, each with its type as the label."""
    for section in (section for part in batch.parts for section in part.sections):
        passages = section.as_passages(section.sentences), section.as_passages(section.words)
        documents[section.number].names += [
            Span(tokens[match.start][0], tokens[match.end - 1][1], kind)
            for tokens, words in zip(*passages, strict=True)
            for match in indexer.find(words, vocab)
            for kind in match.types
        ]


def _add_changes(
    documents: Sequence[ExplainedDocument],
    decoder: ReasoningDecoder,
    decodings: list[Decoding],
    analysis: Analysis,
) -> None:
    tags, in_text = decoder.tag_set, analysis.token_map.in_text
    first, last = (tags.listed(tags.decode(decodings[index].tags)) for index in (0, -1))
    first_labels, kept = {span[:2]: span.label for span in first}, {span[:2] for span in last}
    pool = decoder.pool(decodings[-2], analysis.layout)
    for span in last:
        if (first_label := first_labels.get(span[:2])) != span.label:
            evidence = decoder.reasoner.evidence(analysis.encoded, pool, span)
            number, entity = in_text(span)
            change = Change(first_label, [in_text(mention)[1] for mention in evidence])
            documents[number].changes[entity] = change
    for number, entity in (in_text(span) for span in first if span[:2] not in kept):
        documents[number].withdrawn.append(entity)


def _lexicon(part: Part, readings: list[MemoryReading]) -> Iterator[tuple[int, LexiconPassage]]:
    """Each passage's passes and matches, in reading order, with its document's number."""
    passages = [(s.number, tokens) for s in part.sections for tokens in s.as_passages(s.sentences)]
    described = {}
    for group, reading in zip(part.groups, readings, strict=True):
        rows, passes = group.rows.tolist(), reading.choices.passes.tolist()
        for row, count in zip(rows, passes, strict=True):
            tokens = passages[row][1]
            described[row] = LexiconPassage((tokens[0][0], tokens[-1][1]), count, [])
        pairs = zip(reading.covers.tolist(), reading.attention.tolist(), strict=True)
        for (index, token, first, length), weights in pairs:
            tokens = passages[rows[index]][1]
            word = tokens[first][0], tokens[first + length - 1][1]
            match = WordMatch(tokens[token], word, weights[: passes[index]])
            described[rows[index]].matches.append(match)
    return ((passages[row][0], described[row]) for row in sorted(described))
