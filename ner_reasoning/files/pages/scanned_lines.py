"""Finds where the words of a scanned line stand, by their ink.

Tesseract's own places are out by a whole character or more, which would leave part of a name bare.
"""

import re
from itertools import pairwise

import numpy as np

from ner_reasoning.files.pages.graphics import runs
from ner_reasoning.files.pages.page import Rect, enclosing

WIDE = "\u2e80-\u9fff\uff00-\uffef"  # These are Chinese characters and their punctuation.

_STOPS = tuple("，。、；：！（）")  # Their ink fills under half of their square.


def word_rects(guesses: list[Rect], is_dark: np.ndarray) -> list[Rect]:
    """Widens each word of a Latin line as far as the space between it and its neighbour."""
    rects = guesses[:1]
    for left, top, right, bottom in guesses[1:]:
        previous = rects[-1]
        _, line_top, _, line_bottom = enclosing([previous, (left, top, right, bottom)])
        height = line_bottom - line_top
        start = max(previous[2] - height, (previous[0] + previous[2]) // 2)
        end = min(left + height, (left + right) // 2)
        spaces = runs(~is_dark[line_top:line_bottom, start:end].any(axis=0), 0)
        if spaces and left - previous[2] < 2 * height:
            space_start, space_end = max(spaces, key=lambda space: space[1] - space[0])
            rects[-1] = (*previous[:2], max(previous[2], start + space_start), previous[3])
            left = min(left, start + space_end)
        rects.append((left, top, right, bottom))
    return rects


def character_rects(
    parts: list[str], guesses: list[float], is_dark: np.ndarray, line: Rect
) -> list[tuple[Rect, bool]]:
    """Cuts a line into its parts, each a Chinese character or a Latin word.

    The Viterbi algorithm finds the cuts that cross little ink, make the characters square, and
    stay near the `guesses` of where each part ends. Each rectangle comes with whether it fits
    its part: one that holds too much ink has a character that Tesseract skipped.
    """
    left, top, right, bottom = line
    dark = is_dark[top:bottom, left:right]
    if not dark.any():
        return [(line, False)] * len(parts)
    ink, rows = np.append(dark.sum(axis=0), 0), np.flatnonzero(dark.any(axis=1))
    inked = np.concatenate([[0], np.flatnonzero(ink), [len(ink)]])
    first, last, top, bottom = inked[1], inked[-2] + 1, top + rows[0], top + rows[-1] + 1
    widths = [1 if re.match(f"[{WIDE}]", part) else 0.6 * len(part) for part in parts]
    size = min(1.1 * (bottom - top), (last - first) / sum(widths))
    # A word of Tesseract's may reach far over the next ones.
    ends = np.minimum.accumulate(guesses[::-1])[::-1] - left
    previous, costs, paths = np.array([first]), np.zeros(1), np.array([[first]])
    for index, (part, width) in enumerate(zip(parts, widths, strict=True)):
        guess = ends[index]
        cuts = np.arange(guess - 4 * size, guess + 4 * size).astype(int).clip(first, last)
        if index == len(parts) - 1:
            cuts = np.array([last])
        # A part may have a gap on either side, so its cell can be wider than its ink can.
        cell = (cuts[:, None] - previous) / size
        span = (
            inked[inked.searchsorted(cuts) - 1, None] - inked[inked.searchsorted(previous)]
        ) / size
        min_cell, max_span = (0.4, 0.4) if part in _STOPS else (1, 1)
        if width != 1:
            min_cell, max_span = 0.7 * width, 1.2 * width
        error = np.minimum(cell - min_cell, 0) ** 2 + np.maximum(span - max_span, 0) ** 2
        totals = costs + 20 * error + 100 * (cell <= 0)
        costs = totals.min(axis=1) + 5 * ink[cuts] / size + 0.3 * np.abs(cuts - guess) / size
        previous, paths = cuts, np.column_stack([paths[totals.argmin(axis=1)], cuts])
    rects = []
    for width, (start, end) in zip(widths, pairwise(paths[0].tolist()), strict=True):
        fits = np.count_nonzero(ink[start:end]) < (1.2 * width + 0.2) * size
        rects.append(((left + start, int(top), left + max(start + 1, end), int(bottom)), fits))
    return rects
