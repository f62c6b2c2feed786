"""Works out what the entities found so far suggest about each token."""

from ner_reasoning.modules.reasoners import dot, typed  # noqa: F401
from ner_reasoning.modules.reasoners.pool import CandidatePool
from ner_reasoning.modules.reasoners.reasoner import Reasoner

__all__ = ["CandidatePool", "Reasoner"]
