"""Finds pictures, signatures and drawings by their pixels, however they were made."""

from collections.abc import Iterator
from typing import Optional

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ner_reasoning.files.pages.page import Rect, padded

# These lengths are in pixels.
_MIN_STRAIGHT_EDGE = 16
_MAX_SYMBOL = 38  # A bullet or a tick is no larger.
_MAX_RULE = 9  # A dotted line is no thicker.
_MIN_RULE_LENGTH = 70  # A letter has no stroke as long.
_GAPS = (8, 28)  # Marks that are further apart than this, down or across, are separate.
_TILE = 32
_MAX_EDGES = 6  # A bar code has more side by side in a tile, and a table has fewer.
_MIN_STEP = 12  # The levels of grey on the two sides of an edge differ by more.


def irregular_pixels(background: Image.Image) -> np.ndarray:
    """Marks all edges but the long, upright or level ones, which rules and shading have."""
    grey = np.asarray(background.convert("L"), np.int16)
    return _irregular_edges(grey) | _irregular_edges(grey.T).T


def areas(marked: np.ndarray, max_symbol: int = _MAX_SYMBOL) -> list[Rect]:
    """Gives a rectangle around each group of marked pixels that is more than a symbol or a rule."""
    return [padded(rect, 3) for rect in _groups(marked, 0, 0, max_symbol)]


def without_grid(grey: Image.Image) -> Optional[Image.Image]:
    """Erases the rules of a page's tables. Gives None unless some run across and some down."""
    levels = np.array(grey)
    paper = np.median(levels[::4, ::4])
    is_dark = levels < 0.8 * paper
    across, down = _rules(is_dark), _rules(is_dark.T).T
    levels[across | down] = paper
    return Image.fromarray(levels) if across.any() and down.any() else None


def _rules(is_dark: np.ndarray) -> np.ndarray:
    """Marks the level lines, with their faint edges."""
    long = np.zeros_like(is_dark)
    for row in np.flatnonzero(is_dark.sum(axis=1) >= _MIN_RULE_LENGTH):
        for start, end in runs(is_dark[row], 0):
            long[row, start:end] = end - start >= _MIN_RULE_LENGTH
    for start, end in runs(long.any(axis=1), 0):
        long[start:end] &= long[start:end].sum(axis=0) <= _MAX_RULE
    return long | np.roll(long, 1, axis=0) | np.roll(long, -1, axis=0)


def _irregular_edges(grey: np.ndarray) -> np.ndarray:
    edges = np.abs(np.diff(grey, axis=0, prepend=grey[:1])) > _MIN_STEP
    irregular = np.zeros_like(edges)
    for row in np.flatnonzero(edges.any(axis=1)):
        for start, end in runs(edges[row], 0):
            is_crowded = edges[row : row + _TILE, start].sum() > _MAX_EDGES
            irregular[row, start:end] = is_crowded or end - start < _MIN_STRAIGHT_EDGE
    return irregular


def _groups(marked: np.ndarray, left: int, top: int, max_symbol: int) -> Iterator[Rect]:
    height, width = marked.shape
    if max(height, width) <= max_symbol or min(height, width) <= _MAX_RULE:
        return
    rows, columns = runs(marked.any(axis=1), _GAPS[0]), runs(marked.any(axis=0), _GAPS[1])
    if rows != [(0, height)]:
        for start, end in rows:
            yield from _groups(marked[start:end], left, top + start, max_symbol)
    elif columns != [(0, width)]:
        for start, end in columns:
            yield from _groups(marked[:, start:end], left + start, top, max_symbol)
    else:
        yield left, top, left + width, top + height


def runs(marked: ArrayLike, max_gap: int) -> list[tuple[int, int]]:
    """Gives the start and the end of each run of true values."""
    positions = np.flatnonzero(marked)
    if not positions.size:
        return []
    breaks = np.flatnonzero(np.diff(positions) > max_gap + 1)
    starts, ends = positions[np.append(0, breaks + 1)], positions[np.append(breaks, -1)] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
