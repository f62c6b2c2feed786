import re

from ner_reasoning import Document
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.text.document import Span


def labelled(text, **labels):
    """The text with the first mention of each name marked, as in PER=["Mira Voskell"]."""
    document = Document(text)
    matches = ((re.search(re.escape(n), text), key) for key in labels for n in labels[key])
    document.add_entities(Span(*match.span(), label) for match, label in matches)
    return document


def redacted(document, **options):
    """The redacted text, which has passed its check."""
    result = Redactor(**options)(document)
    result.check(result.text)
    return result.text
