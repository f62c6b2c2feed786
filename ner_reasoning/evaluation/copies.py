"""Finds documents that are copies of each other, which must not be in both train and dev."""

import hashlib
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from boltons.iterutils import partition

from ner_reasoning.text.characters import canonical
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

_STRETCH_BYTES, _ONE_IN = 32, 8
# A stretch that more texts than this have is boilerplate, and says nothing of any two of them.
_MAX_SHARERS = 20
# Two near copies share this much. Documents from one template need one of the higher figures.
_SHARES = (0.7, 0.9, 0.97)


def digest(text: str) -> int:
    """Gives the same number for the same text, however it is spaced, and for no other."""
    data = canonical(text).replace(" ", "").encode(errors="replace")
    return int.from_bytes(hashlib.sha256(data).digest()[:16], "big")


def sketch(text: str) -> set[int]:
    """Gives a sample of the checksums of the text's stretches, whatever its spacing and case."""
    data = canonical(text).replace(" ", "").lower().encode(errors="replace")
    starts = range(max(1, len(data) - _STRETCH_BYTES + 1))
    checksums = {zlib.crc32(data[start : start + _STRETCH_BYTES]) for start in starts}
    return {value for value in checksums if value % _ONE_IN == 0} or {min(checksums)}


def without_copies(documents: Iterable[Document], of: Iterable[Document]) -> list[Document]:
    """Leaves out the documents whose text is the same as one of the others'."""
    known = {digest(document.text) for document in of}
    return [document for document in documents if digest(document.text) not in known]


def copy_groups(documents: Sequence[Document]) -> list[int]:
    """Numbers the documents from 0, in order, with one number for a text and its near copies.

    Near copies share most of the shorter one's text, and most of their names if both have any.
    """
    numbers: dict[int, int] = {}
    texts = [numbers.setdefault(digest(document.text), len(numbers)) for document in documents]
    distinct = list(dict(zip(texts, documents, strict=True)).values())
    shares = _shares(distinct)
    for min_share in _SHARES:
        roots = _roots(len(distinct), (pair for pair in shares if shares[pair] >= min_share))
        if max(Counter(roots).values(), default=0) <= max(2, len(distinct) / 3):
            break
    groups: dict[int, int] = {}
    return [groups.setdefault(roots[text], len(groups)) for text in texts]


def related_groups(documents: Sequence[Document]) -> list[int]:
    """Numbers them as `copy_groups` does, but with one number for all sentences of a source."""
    groups = copy_groups(documents)
    firsts: dict[str, int] = {}
    pairs = [
        (firsts.setdefault(document.source_id, group), group)
        for document, group in zip(documents, groups, strict=True)
        if document.source_id is not None
    ]
    roots = _roots(len(set(groups)), pairs)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(roots[group], len(numbers)) for group in groups]


def split_off_dev(
    documents: Sequence[Document], fraction: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """Gives train and dev, of whole documents in their order, with any copies on one side."""
    groups = related_groups(documents)
    count = len(set(groups))
    size = max(1, round(count * fraction))
    if not 0 < fraction < 1 or size >= count:
        raise DataError(f"cannot hold out {fraction} of {count} different documents as dev")
    held = set(random.Random(seed).sample(range(count), size))
    dev, train = partition(range(len(documents)), lambda number: groups[number] in held)
    return [documents[number] for number in train], [documents[number] for number in dev]


def _shares(documents: Sequence[Document]) -> dict[tuple[int, int], float]:
    """Gives how much each pair of documents shares, for the pairs that share anything."""
    sharers = defaultdict(list)
    for number, document in enumerate(documents):
        for checksum in sketch(document.text):
            sharers[checksum].append(number)
    rare = [numbers for numbers in sharers.values() if len(numbers) <= _MAX_SHARERS]
    sizes = Counter(number for numbers in rare for number in numbers)
    common = Counter(pair for numbers in rare for pair in combinations(numbers, 2))
    names = [{entity.text.lower() for entity in document.entities} for document in documents]
    shares = {}
    for (first, second), count in common.items():
        share = count / min(sizes[first], sizes[second])
        if share >= _SHARES[0] and names[first] and names[second]:
            fewer = min(len(names[first]), len(names[second]))
            share = min(share, len(names[first] & names[second]) / fewer)
        shares[first, second] = share
    return shares


def _roots(count: int, pairs: Iterable[tuple[int, int]]) -> list[int]:
    """Gives each number the lowest one that a chain of pairs joins it to."""
    parents = list(range(count))

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    for pair in pairs:
        lower, higher = sorted(map(root, pair))
        parents[higher] = lower
    return list(map(root, range(count)))
