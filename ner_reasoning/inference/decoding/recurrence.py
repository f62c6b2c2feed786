"""Finds where the text of a document's entities recurs in that document, ignoring case."""

from collections.abc import Sequence
from itertools import chain

import ahocorasick
import numpy as np

from ner_reasoning.inference.decoding.arrays import numbered, runs, stretch_numbers
from ner_reasoning.inference.decoding.tag_ids import (
    BEGIN,
    END,
    MIDDLE,
    Columns,
    count_tags,
    tags_of_columns,
)

# Word numbers are spelled as characters from here up, where none is a surrogate.
_FIRST_CHARACTER = 0x10000


def word_numbers(tokens: Sequence[str], documents: np.ndarray) -> np.ndarray:
    """Gives a number for each token, the same for the same text in the same document."""
    return renumbered(*numbered(tokens), documents)


def renumbered(words: Sequence[str], places: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Gives the `word_numbers`, from the distinct words and each token's place among them."""
    lowered, numbers = numbered(map(str.lower, words))
    return np.unique(documents * len(lowered) + numbers[places], return_inverse=True)[1]


def count_recurrences(
    words: np.ndarray,
    spans: Columns,
    labels: Sequence[str],
    sentence_lengths: np.ndarray,
    with_itself: bool = False,
    whole_repeats: bool = False,
) -> np.ndarray:
    """Gives both kinds of count, side by side, of the shape (tokens, tags + labels * 3)."""
    names = count_whole_names(words, spans, labels, sentence_lengths, with_itself)
    tags = count_word_tags(words, spans, labels, with_itself, whole_repeats)
    return np.concatenate([tags, names.reshape(len(words), -1)], axis=1)


def count_word_tags(
    words: np.ndarray,
    spans: Columns,
    labels: Sequence[str],
    with_itself: bool = False,
    whole_repeats: bool = False,
) -> np.ndarray:
    """Counts each word's tags outside the token's own mention. The shape is (tokens, tags).

    A word that begins or ends a name elsewhere suggests a short form here. That is false where the
    whole name stands here too, so `whole_repeats` leaves such mentions to `count_whole_names`.
    """
    tags, size = tags_of_columns(spans, len(words)), count_tags(labels)
    counts = _count_by_key(words, tags, size)
    if not with_itself:
        counts[tags == 0, 0] -= 1
        starts, ends, _ = spans
        mentions, places = runs(ends - starts)
        inside = starts[mentions] + places
        if whole_repeats:
            names = stretch_numbers(words, starts, ends)
            # A name of one token has no whole form to be counted by, so each mention is its own.
            mentions = np.where(ends - starts > 1, names, len(names) + starts)[mentions]
        keys = np.unique(mentions * len(words) + words[inside], return_inverse=True)[1]
        counts[inside] -= _count_by_key(keys, tags[inside], size)
    return counts


def count_whole_names(
    words: np.ndarray,
    spans: Columns,
    labels: Sequence[str],
    sentence_lengths: np.ndarray,
    with_itself: bool = False,
) -> np.ndarray:
    """Counts how many other mentions of several tokens recur whole around each token, by their
    label and the token's place in them. The shape is (tokens, labels, 3).
    """
    counts = np.zeros((len(words) + 1, len(labels), 3), dtype=np.float32)
    starts, ends, label_numbers = spans[:, spans[1] - spans[0] > 1]
    if not len(starts):
        return counts[:-1]
    names, first, last, found = _occurrences(words, starts, ends, sentence_lengths)
    by_name = np.zeros((names.max() + 1, len(labels)), dtype=np.float32)
    np.add.at(by_name, (names, label_numbers), 1)

    # What changes from one token to the next is summed at the end, so a long name costs no more.
    begin, middle, end = (counts[:, :, place] for place in (BEGIN, MIDDLE, END))
    np.add.at(begin, first, by_name[found])
    np.add.at(middle, first + 1, by_name[found])
    np.subtract.at(middle, last, by_name[found])
    np.add.at(end, last, by_name[found])
    if not with_itself:
        # A mention as long as an occurrence can overlap it only by holding one of its ends.
        owners = np.full(len(words), -1)
        mentions, places = runs(ends - starts)
        owners[starts[mentions] + places] = mentions
        for owner, place, at in ((owners[first], begin, first), (owners[last], end, last)):
            is_itself = (owner >= 0) & (names[owner] == found)
            np.subtract.at(place, (at[is_itself], label_numbers[owner[is_itself]]), 1)
            is_itself &= (place is begin) | (owner != owners[first])
            owner = owner[is_itself]
            np.subtract.at(
                middle, (np.maximum(first[is_itself] + 1, starts[owner]), label_numbers[owner]), 1
            )
            np.add.at(middle, (np.minimum(last[is_itself], ends[owner]), label_numbers[owner]), 1)
    middle[:] = middle.cumsum(0)
    return counts[:-1]


def _count_by_key(keys: np.ndarray, tags: np.ndarray, size: int) -> np.ndarray:
    """Counts, for each token, how often each tag goes with its key."""
    counts = np.bincount(keys * size + tags, minlength=(keys.max(initial=0) + 1) * size)
    return counts.astype(np.float32).reshape(-1, size)[keys]


def _occurrences(
    words: np.ndarray, starts: np.ndarray, ends: np.ndarray, sentence_lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Gives each span's name, as a number; and the first token, the last token and the name of each
    place where one stands within a sentence.
    """
    text = (words + _FIRST_CHARACTER).astype("<u4").tobytes().decode("utf-32-le")
    names = stretch_numbers(words, starts, ends)
    examples = np.unique(names, return_index=True)[1]  # It has one span of each name.
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for number, example in enumerate(examples):
        automaton.add_word(text[starts[example] : ends[example]], number)
    automaton.make_automaton()
    last, found = np.fromiter(chain.from_iterable(automaton.iter(text)), int).reshape(-1, 2).T
    first = last + 1 - (ends - starts)[examples][found]
    sentences = runs(sentence_lengths)[0]
    is_whole = sentences[first] == sentences[last]
    return names, first[is_whole], last[is_whole], found[is_whole]
