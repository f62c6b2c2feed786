"""Whether a text is one that was seen before, or nearly."""

import zlib
from collections.abc import Iterable

from ner_reasoning.corpus.characters import canonical

_SHINGLE_BYTES = 32
_ONE_IN = 8
_NEARLY_ALL = 0.7


def sketch(text: str) -> set[int]:
    """A sample of the hashes of the text's stretches, whatever its spacing and case."""
    data = canonical(text).replace(" ", "").lower().encode(errors="replace")
    starts = range(max(1, len(data) - _SHINGLE_BYTES + 1))
    hashes = {zlib.crc32(data[start : start + _SHINGLE_BYTES]) for start in starts}
    return {value for value in hashes if value % _ONE_IN == 0} or {min(hashes)}


class SeenTexts:
    def __init__(self, texts: Iterable[str] = (), hashes: Iterable[int] = ()) -> None:
        self.hashes = set(hashes).union(*map(sketch, texts))

    def add(self, text: str) -> None:
        self.hashes |= sketch(text)

    def __contains__(self, text: str) -> bool:
        own = sketch(text)
        return len(own & self.hashes) >= _NEARLY_ALL * len(own)
