import sys

import pytest
import spacy

from ner_reasoning.integrations.presidio import recognizer

pytestmark = pytest.mark.skipif(sys.version_info < (3, 11), reason="Presidio needs a newer stack")

TEXT = "😀 Mrs Anna Berg works for Oskway Holdings Ltd. Her card is 4111 1111 1111 1111."


def test_presidio_finds_our_names_beside_its_own_entities(tmp_path):
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import SpacyNlpEngine

    spacy.blank("en").to_disk(tmp_path)
    engine = SpacyNlpEngine([{"lang_code": "en", "model_name": str(tmp_path)}])
    analyzer = AnalyzerEngine(nlp_engine=engine)

    def found(*entities):
        results = analyzer.analyze(TEXT, "en", list(entities))
        return {(TEXT[each.start : each.end], each.entity_type) for each in results}

    card = ("4111 1111 1111 1111", "CREDIT_CARD")
    assert found("PERSON", "CREDIT_CARD") == {card}
    analyzer.registry.add_recognizer(ours := recognizer("base-en"))
    assert found("PERSON", "CREDIT_CARD") == {("Anna Berg", "PERSON"), card}
    assert found("ORGANIZATION") == {("Oskway Holdings Ltd", "ORGANIZATION")}
    assert "EMAIL_ADDRESS" in ours.supported_entities and "DATE_TIME" not in ours.supported_entities
