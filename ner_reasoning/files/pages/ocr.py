"""Reads the words of a scanned page with Tesseract."""

import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from itertools import groupby
from typing import NamedTuple, Optional

import numpy as np
from PIL import Image

from ner_reasoning.files.pages.graphics import areas, without_grid
from ner_reasoning.files.pages.page import DPI, NOWHERE, Glyph, Page, Rect, enclosing, padded
from ner_reasoning.files.pages.scanned_lines import WIDE, character_rects, word_rects
from ner_reasoning.files.source_file import LeftOut, Refusal

MIN_CONFIDENCE = 70  # A word's confidence is out of 100.
_MIN_SURE_SHARE = 0.7  # A page with less is turned, is in another script, or is hard to read.
_MIN_SIDE = 1400  # A smaller picture, such as a screenshot, is read at twice its size.
_ENGLISH, _CHINESE = "eng", "chi_sim+eng"
_INSTALL = {
    "darwin": "brew install tesseract tesseract-lang",
    "win32": "conda install -c conda-forge tesseract",
}.get(sys.platform, "sudo apt install tesseract-ocr tesseract-ocr-chi-sim")

UNSURE_WORD = LeftOut(
    "scanned word was unclear and was blanked", "scanned words were unclear and were blanked"
)
UNREAD_PAGE = LeftOut(
    "scanned page could be read only in part, or not at all",
    "scanned pages could be read only in part, or not at all",
    is_unread=True,
)


class ScannedWord(NamedTuple):
    line: tuple[str, ...]
    text: str
    rect: Rect
    is_sure: bool


def has_tesseract() -> bool:
    return shutil.which("tesseract") is not None


def read_scan(page: Page, picture: Image.Image, language: Optional[str]) -> None:
    """Adds the words that were read with confidence to the page, and all else to its blanks."""
    grey = picture.convert("L")
    words, angle = _best_reading(grey, _CHINESE if language == "zh" else _ENGLISH)
    upright = grey.rotate(-angle, expand=True)
    is_dark = np.asarray(upright) < 0.7 * np.median(np.asarray(grey.reduce(4)))
    unread = is_dark.copy()
    for _, group in groupby(words, key=lambda word: word.line):
        line, glyphs = _aligned(list(group), is_dark), list[Glyph]()
        for word in line:
            left, top, right, bottom = padded(word.rect, 3)
            unread[top:bottom, left:right] = False
            rect = _turned_back(padded(word.rect, 2), angle, upright.size)
            (page.scanned_words if word.is_sure else page.unsure_words).append(rect)
            # A guess has no place in the copy, but without it the rest of a name would be missed.
            if word.is_sure or 2 * sum(each.is_sure for each in line) > len(line):
                if glyphs and not re.search(f"[{WIDE}]", glyphs[-1].character + word.text[0]):
                    glyphs.append(Glyph(" "))
                glyphs += [
                    Glyph(each, rect if word.is_sure else NOWHERE, angle) for each in word.text
                ]
        page.add(glyphs)
    page.is_scan = True
    page.blanks = [_turned_back(area, angle, upright.size) for area in areas(unread)]
    page.left_out[UNSURE_WORD] += len(page.unsure_words)
    page.left_out[UNREAD_PAGE] += len(page.scanned_words) <= len(words) * _MIN_SURE_SHARE


def _best_reading(grey: Image.Image, languages: str) -> tuple[list[ScannedWord], int]:
    """Gives the words of the page when it is upright, and the angle at which it was scanned."""
    words = _words(grey, languages)
    # Tesseract passes over some cells of a table with its rules, and over others without them.
    if (bare := without_grid(grey)) is not None:
        words = max(words, _words(bare, languages), key=_score)
    if _score(words) >= _MIN_SURE_SHARE * sum(len(word.text) for word in words):
        return words, 0
    report = _tesseract(grey, "--psm", "0", "-c", "min_characters_to_try=10").stdout.decode()
    rotation = re.search(r"Rotate: (\d+)", report)
    angle = int(rotation[1]) if rotation else 0
    detected = _CHINESE if "Script: Han" in report else languages
    if angle or detected != languages:
        other = _words(grey.rotate(-angle, expand=True), detected)
        if _score(other) > max(_score(words), sum(len(word.text) for word in other) / 2):
            return other, angle
    return words, 0


def _score(words: list[ScannedWord]) -> int:
    """Counts the sure characters, but not in words that run down the page."""
    return sum(
        len(text)
        for _, text, (left, top, right, bottom), is_sure in words
        if is_sure and (len(text) == 1 or right - left > bottom - top)
    )


def _words(grey: Image.Image, languages: str) -> list[ScannedWord]:
    zoom = 2 if max(grey.size) < _MIN_SIDE else 1
    enlarged = grey.resize((grey.width * zoom, grey.height * zoom))
    result = _tesseract(enlarged, "-l", languages, "-c", "tessedit_create_tsv=1")
    if b"Failed loading language" in result.stderr:
        raise Refusal(f"it is a scan, and Tesseract lacks its language. Install it: {_INSTALL}")
    result.check_returncode()
    words = []
    for row in result.stdout.decode().splitlines()[1:]:
        *numbers, confidence, text = row.split("\t")
        left, top, width, height = (int(number) // zoom for number in numbers[6:])
        if text.strip():
            rect = left, top, left + width, top + height
            is_sure = float(confidence) >= MIN_CONFIDENCE
            words.append(ScannedWord(tuple(numbers[:5]), text.strip(), rect, is_sure))
    return words


def _tesseract(grey: Image.Image, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
    if not has_tesseract():
        raise Refusal(f"it holds a scan, which needs Tesseract. Install it: {_INSTALL}")
    picture = BytesIO()
    grey.save(picture, "PPM")
    return subprocess.run(
        ["tesseract", "stdin", "stdout", "--dpi", str(DPI), *arguments],
        input=picture.getvalue(),
        capture_output=True,
        env={"OMP_THREAD_LIMIT": "1", **os.environ},  # More threads are no faster.
    )


def _aligned(line: list[ScannedWord], is_dark: np.ndarray) -> list[ScannedWord]:
    """Corrects the places of a line's words. Each Chinese character becomes a word."""
    if not any(re.search(f"[{WIDE}]", word.text) for word in line):
        rects = word_rects([word.rect for word in line], is_dark)
        return [word._replace(rect=rect) for word, rect in zip(line, rects, strict=True)]
    parts, guesses = [], []
    for word in line:
        for match in re.finditer(f"[{WIDE}]|[^{WIDE}]+", word.text):
            parts.append(word._replace(text=match[0]))
            guesses.append(np.interp(match.end(), (0, len(word.text)), word.rect[::2]))
    texts, around = [part.text for part in parts], enclosing([word.rect for word in line])
    found = character_rects(texts, guesses, is_dark, around)
    return [
        part._replace(rect=rect, is_sure=part.is_sure and fits)
        for part, (rect, fits) in zip(parts, found, strict=True)
    ]


def _turned_back(rect: Rect, angle: int, size: tuple[int, int]) -> Rect:
    (left, top, right, bottom), (width, height) = rect, size
    for _ in range(angle // 90):
        left, top, right, bottom = top, max(0, width - right), bottom, width - left
        width, height = height, width
    return left, top, right, bottom
