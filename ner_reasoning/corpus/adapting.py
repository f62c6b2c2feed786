"""Makes the splitting finer where the default rules would put gold entities out of reach."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Optional

from ner_reasoning.corpus.alignment import align
from ner_reasoning.text.document import Document
from ner_reasoning.text.languages import detect_language, language_of
from ner_reasoning.text.splitting import Splitter

# Each way to go finer makes the model's task harder, and must win back this share of the entities.
# The costliest comes first, so that a cheaper one is kept where either would do.
_MIN_GAINS = {"graphemes": 0.02, "stops": 0.005, "lines": 0.005, "digits": 0.005}
# This many entities are added to the count, so that one slip in a few labels decides nothing.
_PRIOR_ENTITIES = 40


def splitter_for(
    gold: Sequence[Document],
    language: Optional[str] = None,
    split_on_newline: bool = False,
    abbreviations: Sequence[str] = (),
    keep_tokens: bool = False,
) -> Splitter:
    """Makes the splitter of a new model that learns from these documents."""
    text = "\n".join(document.text for document in gold)
    code = (language_of(language) if language else detect_language(text)).code
    splitter = Splitter(code, split_on_newline, tuple(abbreviations))
    return splitter if keep_tokens else adapted(splitter, gold)


def adapted(splitter: Splitter, gold: Iterable[Document]) -> Splitter:
    """Adds to the splitter each finer rule that these documents' entities call for."""
    if splitter.rules < 3:
        return splitter
    documents = [document for document in gold if not document.model_labelled]
    entities = _PRIOR_ENTITIES + sum(len(document.entities) for document in documents)
    harmed = [document for document in documents if _unreachable(splitter, [document])]
    finest = replace(splitter, finer=tuple(_MIN_GAINS))
    lost = _unreachable(finest, harmed)
    for way, share in _MIN_GAINS.items():
        coarser = replace(finest, finer=tuple(other for other in finest.finer if other != way))
        lost_if_coarser = _unreachable(coarser, harmed)
        if way not in splitter.finer and lost_if_coarser - lost < share * entities:
            finest, lost = coarser, lost_if_coarser
    return finest


def _unreachable(splitter: Splitter, documents: list[Document]) -> int:
    return sum(
        len(align(document.entities, splitter.as_raw(document).sentences or [])[1])
        for document in documents
    )
