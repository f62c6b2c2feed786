"""Filling in explanations, from what any back end found in one part of a batch."""

from collections.abc import Callable, Iterable, Sequence

from ner_reasoning.corpus.document import Document, Span, TokenSpan
from ner_reasoning.decoding.explanation import (
    Change,
    ExplainedDocument,
    LexiconPassage,
    RunnerUp,
    WordMatch,
)
from ner_reasoning.decoding.lattice import Posterior, runners_up
from ner_reasoning.decoding.sections import Section
from ner_reasoning.decoding.tag_ids import span_columns
from ner_reasoning.decoding.token_map import TokenMap
from ner_reasoning.lexicon.name_list import NameList

# A passage, a token in it, the first token and the length of a word that covers it, and the
# attention on that word at each pass.
Cover = tuple[int, int, int, int, list[float]]


def unexplained(documents: Iterable[Document]) -> list[ExplainedDocument]:
    return [ExplainedDocument(own.text, [], own.id, own.sentences) for own in documents]


class Explainer:
    """`documents` are those of the whole batch, and `sections` those of the part."""

    def __init__(self, documents: Sequence[ExplainedDocument], sections: list[Section]) -> None:
        self._documents, self._sections = documents, sections
        self._in_text = TokenMap(sections).in_text

    def add_changes(
        self,
        first: list[TokenSpan],
        last: list[TokenSpan],
        evidence: Callable[[TokenSpan], list[TokenSpan]],
    ) -> None:
        """From the spans of the first pass and of the last."""
        first_labels, kept = {span[:2]: span.label for span in first}, {span[:2] for span in last}
        for span in last:
            if (first_label := first_labels.get(span[:2])) != span.label:
                number, entity = self._in_text(span)
                mentions = [self._in_text(mention)[1] for mention in evidence(span)]
                self._documents[number].changes[entity] = Change(first_label, mentions)
        for number, entity in (self._in_text(span) for span in first if span[:2] not in kept):
            self._documents[number].withdrawn.append(entity)

    def add_runners_up(
        self, spans: list[TokenSpan], labels: Sequence[str], posterior: Posterior
    ) -> None:
        columns = (column.tolist() for column in runners_up(posterior, span_columns(spans, labels)))
        for span, first, last, label, probability in zip(spans, *columns, strict=True):
            number, entity = self._in_text(span)
            start, end, _ = self._in_text(TokenSpan(first, last + 1, ""))[1]
            other = RunnerUp(start, end, labels[label] if label >= 0 else None, probability)
            self._documents[number].runners_up[entity] = other

    def add_lexicon(self, passes: Sequence[int], covers: Iterable[Cover]) -> None:
        """Of one memory. `passes` has each passage's number of them."""
        passages = [(s.number, own) for s in self._sections for own in s.as_passages(s.sentences)]
        matches: list[list[WordMatch]] = [[] for _ in passages]
        for passage, token, first, length, attention in covers:
            tokens = passages[passage][1]
            word = tokens[first][0], tokens[first + length - 1][1]
            matches[passage].append(WordMatch(tokens[token], word, attention[: passes[passage]]))
        for (number, tokens), count, own in zip(passages, passes, matches, strict=True):
            offsets = tokens[0][0], tokens[-1][1]
            self._documents[number].lexicon.append(LexiconPassage(offsets, count, own))

    def add_names(self, names: NameList) -> None:
        """The listed names that the model was shown, each with its type as the label."""
        for section in self._sections:
            passages = section.as_passages(section.sentences), section.as_passages(section.words)
            self._documents[section.number].names += [
                Span(tokens[match.start][0], tokens[match.end - 1][1], kind)
                for tokens, words in zip(*passages, strict=True)
                for match in names.find(words)
                for kind in match.types
            ]
