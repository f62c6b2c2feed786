import re
from types import SimpleNamespace

from ner_reasoning import Document
from ner_reasoning.inference.decoding.likely_words import LikelyWord
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.plan import Decisions, Plan
from ner_reasoning.redaction.proposer import marks_of
from ner_reasoning.text.document import Span
from ner_reasoning.text.replacements import replaced


def labelled(text, **labels):
    """The text with the first mention of each name marked, as in PER=["Mira Voskell"]."""
    document = Document(text)
    matches = ((re.search(re.escape(n), text), key) for key in labels for n in labels[key])
    document.add_entities(Span(*match.span(), label) for match, label in matches)
    return document


def plan_of(document):
    return Plan(marks_of(document.entities, "person"))


def copy_of(text, plan, style="placeholder", pool=None, numbering=None, **decisions):
    marks = Decider(pool, Decisions(**decisions)).decide(text, plan)
    return replaced(text, (numbering or Numbering(style)).replacements(text, marks))


def redacted(document, **options):
    return copy_of(document.text, plan_of(document), **options)


class ScriptedTagger(Tagger):
    """Finds what a test tells it to: `found` has a label and a probability for each phrase."""

    def __init__(self, found=None, language=None, tuning=None, **settings):
        backend = SimpleNamespace(
            label_groups=[["PER", "ORG", "LOC", "ID", "TIME"]],
            tuning=tuning or Tuning(hidden_labels=("PER", "ORG", "LOC", "ID")),
            splitter=SimpleNamespace(language=language),
            corrections=(),
            names=None,
            other_decoder=None,
        )
        super().__init__(backend, Settings(**settings))
        self.found = found or {}

    def likely_words(self, texts, labels, min_probability):
        return [sorted(self._words(text, labels, min_probability)) for text in texts]

    def _words(self, text, labels, min_probability):
        words = {}
        for phrase, (label, probability) in self.found.items():
            start = text.index(phrase)
            for word in re.finditer(r"(?a)\w+|\S", phrase):
                span = start + word.start(), start + word.end()
                words[span] = LikelyWord(*span, label, probability, word.start() == 0)
        return [w for w in words.values() if w.label in labels and w.probability >= min_probability]


def hidden_by(tagger, text, labels=None, **options):
    (plan,) = ModelProposer(tagger, labels).propose([Document(text)])
    return copy_of(text, plan, **options)
