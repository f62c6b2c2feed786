"""Makes a model a recogniser of Presidio's, which finds what `redact` would hide."""

from collections.abc import Collection
from typing import Any, Optional, Union

from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.proposer import Patterns
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.text.errors import PathOrStr

# A label for which Presidio has no name keeps its own.
_ENTITY_TYPES = {
    "PER": "PERSON",
    "ORG": "ORGANIZATION",
    "LOC": "LOCATION",
    "ADDRESS": "LOCATION",
    "TIME": "DATE_TIME",
    "EMAIL": "EMAIL_ADDRESS",
    "PHONE": "PHONE_NUMBER",
}


def recognizer(
    model: Union[PathOrStr, Tagger] = "base-en",
    *,
    language: str = "en",
    labels: Optional[Collection[str]] = None,
    patterns: Patterns = True,
    device: Device = "cpu",
    **load_arguments: Any,
) -> Any:
    """Gives an `EntityRecognizer` for Presidio's `language`. The other options are `redact`'s."""
    from presidio_analyzer import EntityRecognizer, RecognizerResult  # It is no requirement.

    proposer = proposer_of(model, load_arguments, device, labels, patterns)
    types = {label: _ENTITY_TYPES.get(label, label) for label in proposer.hidden_labels()}

    class NerReasoningRecognizer(EntityRecognizer):
        def load(self) -> None:
            """Does nothing, since the model is loaded already."""

        def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[Any]:
            marks = Decider().decide(text, proposer.plan_for(text))
            results = (
                RecognizerResult(types.get(m.label, m.label), m.start, m.end, m.confidence)
                for m in marks
            )
            return [result for result in results if not entities or result.entity_type in entities]

    return NerReasoningRecognizer(sorted(set(types.values())), supported_language=language)
