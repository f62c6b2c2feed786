"""Puts a page's characters in reading order, by where they stand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from more_itertools import map_reduce

from ner_reasoning.files.pages.page import Glyph, Rect, enclosing

_MIN_PROSE = 25  # A column of prose has lines of this many characters, and a table's has fewer.
_ACROSS, _DOWN = 0, 1


@dataclass
class _GlyphRun:
    """Holds characters that follow each other on a line, with no wide gap."""

    glyphs: list[Glyph]
    rect: Rect  # It is as if the page were turned to make the line level.

    def gap_to(self, rect: Rect) -> float:
        """Gives the gap in line heights, which is infinite for what is on another line."""
        left, top, right, bottom = self.rect
        heights = max(1, bottom - top), max(1, rect[3] - rect[1])
        if min(bottom, rect[3]) - max(top, rect[1]) < min(heights) / 2:
            return math.inf
        return max(rect[0] - right, left - rect[2]) / min(heights)


_Block = list[_GlyphRun]  # The lines of a paragraph or a cell.


def in_reading_order(glyphs: list[Glyph], is_form: bool) -> list[Glyph]:
    """Reads each direction by itself, the main one first. A tab stands for a wide gap."""
    directions = map_reduce(_runs(glyphs), lambda run: run.glyphs[0].angle).values()
    ordered: list[Glyph] = []
    for runs in sorted(directions, key=lambda runs: -sum(len(run.glyphs) for run in runs)):
        previous = None
        for block in _ordered(_blocks(runs, is_form)):
            for run in block:
                is_beside = previous is not None and previous.gap_to(run.rect) < math.inf
                ordered += [Glyph("\t" if is_beside else "\n"), *run.glyphs]
                previous = run
    return ordered[1:]


def _runs(glyphs: list[Glyph]) -> list[_GlyphRun]:
    runs: list[_GlyphRun] = []
    follows_space = False
    for glyph in glyphs:
        if glyph.character != " ":
            rect = _levelled(glyph)
            is_parallel = runs and runs[-1].glyphs[0].angle == glyph.angle
            if (gap := runs[-1].gap_to(rect) if is_parallel else math.inf) > 1:
                runs.append(_GlyphRun([glyph], rect))
            else:
                runs[-1].glyphs += [Glyph(" "), glyph] if follows_space or gap > 0.6 else [glyph]
                runs[-1].rect = enclosing([runs[-1].rect, rect])
        follows_space = glyph.character == " "
    return runs


def _levelled(glyph: Glyph) -> Rect:
    if not glyph.angle:
        return glyph.rect
    cos, sin = math.cos(math.radians(glyph.angle)), math.sin(math.radians(glyph.angle))
    corners = [(x, y) for x in glyph.rect[::2] for y in glyph.rect[1::2]]
    return enclosing([(round(x * cos - y * sin), round(x * sin + y * cos)) * 2 for x, y in corners])


def _blocks(runs: list[_GlyphRun], is_form: bool) -> list[_Block]:
    """Joins lines that were written one after the other, and stand one below the other."""
    blocks = [runs[:1]]
    for above, run in pairwise(runs):
        left, top, right, bottom = above.rect
        is_below = abs(run.rect[1] - bottom) < 0.6 * (bottom - top)
        # A form's labels were written together, as were its values, but they are read in pairs.
        is_label = is_form and len(above.glyphs) < 2 * _MIN_PROSE
        if is_below and run.rect[0] < right and left < run.rect[2] and not is_label:
            blocks[-1].append(run)
        else:
            blocks.append([run])
    return blocks


def _ordered(blocks: list[_Block]) -> Iterator[_Block]:
    """Cuts the page along its gaps (the XY cut), but not across columns of prose."""
    parts: list[list[_Block]] = []
    for band in _split(blocks, _DOWN):
        if parts and _has_prose_columns(parts[-1] + band):
            parts[-1] += band
        else:
            parts.append(band)
    if len(parts) == 1:
        parts = _split(blocks, _ACROSS)
    if len(parts) == 1:
        yield from blocks
    else:
        for part in parts:
            yield from _ordered(part)


def _has_prose_columns(blocks: list[_Block]) -> bool:
    columns = _split(blocks, _ACROSS)
    lengths = ([len(run.glyphs) for block in column for run in block] for column in columns)
    return len(columns) > 1 and all(median(column) >= _MIN_PROSE for column in lengths)


def _split(blocks: list[_Block], axis: int) -> list[list[_Block]]:
    """Groups the blocks that overlap along an axis. Each group keeps the order that they had."""
    extents = []
    for index, block in enumerate(blocks):
        rect = enclosing([run.rect for run in block])
        margin = (block[0].rect[3] - block[0].rect[1]) / 4 if axis == _DOWN else 0  # Lines overlap.
        extents.append((rect[axis] + margin, rect[axis + 2] - margin, index))
    groups: list[list[int]] = []
    reach = -math.inf
    for start, end, index in sorted(extents):
        if start > reach:
            groups.append([])
        groups[-1].append(index)
        reach = max(reach, end)
    return [[blocks[index] for index in sorted(group)] for group in groups]
