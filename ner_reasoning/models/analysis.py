"""All that one forward pass makes of one part of a batch."""

from typing import NamedTuple

import torch

from ner_reasoning.data.document_field import Part
from ner_reasoning.decoding.token_map import TokenMap
from ner_reasoning.modules.decoders import Decoding
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.token_embedders.lexicon_memory import MemoryReading


class Analysis(NamedTuple):
    """Entities, losses, rewards and explanations are all read from this, so no module has to
    remember anything, and threads can share the model.
    """

    part: Part
    token_map: TokenMap
    layout: Layout
    readings: list[list[MemoryReading]]  # by lexicon memory, then by group of the part
    encoded: torch.Tensor  # shape: (tokens, encoder's output dim)
    decodings: list[list[Decoding]]  # by label group, then by pass
