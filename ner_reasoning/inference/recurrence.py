"""Where the text of a document's entities recurs in that document, ignoring case."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ner_reasoning.corpus.document import TokenSpan
from ner_reasoning.inference.tag_ids import BEGIN, END, MIDDLE, count_tags, tag_ids


def word_numbers(tokens: Sequence[str], documents: np.ndarray) -> np.ndarray:
    """A number for each token, the same for the same text in the same document."""
    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(word.lower(), len(numbers)) for word in tokens])
    return np.unique(documents * len(numbers) + words, return_inverse=True)[1]


def count_word_tags(
    words: np.ndarray, spans: list[TokenSpan], labels: Sequence[str], with_own: bool = False
) -> np.ndarray:
    """How often each token's word has each tag outside the token's own mention: (tokens, tags)."""
    tags = tag_ids(spans, labels, len(words))
    counts = np.zeros((words.max() + 1, count_tags(labels)), dtype=np.float32)
    np.add.at(counts, (words, tags), 1)
    counts = counts[words]
    if with_own:
        return counts
    counts[np.arange(len(words)), tags] -= 1
    listed = words.tolist()
    for start, end, _ in spans:
        if len(set(listed[start:end])) < end - start:  # a word twice in one name
            same = (words[start:end, None] == words[start:end]) & ~np.eye(end - start, dtype=bool)
            tokens, twins = same.nonzero()
            np.subtract.at(counts, (start + tokens, tags[start + twins]), 1)
    return counts


def count_whole_names(
    words: np.ndarray,
    spans: list[TokenSpan],
    labels: Sequence[str],
    sentence_lengths: np.ndarray,
    with_own: bool = False,
) -> np.ndarray:
    """How many other mentions of several tokens recur whole around each token, by their label and
    the token's place in them. Shape: (tokens, labels, 3).
    """
    listed = words.tolist()
    names: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    lengths: defaultdict[int, set[int]] = defaultdict(set)  # of the names that start with a word
    owners: dict[int, tuple[tuple[int, ...], int]] = {}
    for start, end, label in spans:
        if end - start > 1:
            name, number = tuple(listed[start:end]), labels.index(label)
            names[name][number] += 1
            lengths[name[0]].add(len(name))
            owners.update({} if with_own else dict.fromkeys(range(start, end), (name, number)))

    counts = np.zeros((len(words), len(labels), 3), dtype=np.float32)
    sentence_ends = np.repeat(sentence_lengths.cumsum(), sentence_lengths)
    for start in np.isin(words, list(lengths)).nonzero()[0].tolist():
        for length in lengths[listed[start]]:
            name = tuple(listed[start : start + length])
            if name not in names or start + length > sentence_ends[start]:
                continue
            places = [BEGIN, *[MIDDLE] * (length - 2), END]
            for number, count in names[name].items():
                for token, place in enumerate(places, start):
                    if others := count - (owners.get(token) == (name, number)):
                        counts[token, number, place] += others
    return counts
