"""The entry points. spaCy imports this on every `spacy.blank()`, so it stands outside the package
and imports nothing of it until it is called.
"""

import sys
from functools import cache
from typing import Any


def main() -> int:
    from ner_reasoning.commands.main import main

    return main(sys.argv[1:])


@cache
def _register_with_spacy() -> Any:
    from spacy.language import Language

    @Language.factory(
        "ner_reasoning",
        default_config={"cuda_device": -1},
        assigns=["doc.ents"],
        default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
    )
    def make_component(nlp: Language, name: str, archive: str, cuda_device: int) -> Any:
        from ner_reasoning.integrations.spacy_component import SpacyComponent

        return SpacyComponent(name, archive, cuda_device)

    return make_component


def __getattr__(name: str) -> Any:
    # spaCy asks for this on every `spacy.blank()`. Nobody else should pay for importing spaCy.
    if name == "spacy_factory":
        return _register_with_spacy()
    raise AttributeError(name)


if __name__ == "__main__":
    sys.exit(main())
