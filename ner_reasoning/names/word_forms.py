"""Gives the form in which a lexicon's words and a text's tokens are compared."""

from typing import NamedTuple, Optional

from ner_reasoning.names.word_lists import read_entries
from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.errors import DataError, PathOrStr


class WordForms(NamedTuple):
    lowercase: bool = False
    simplify: bool = False
    min_characters: int = 1  # A lexicon's word has at least so many.

    def fold(self, word: str) -> str:
        word = simplified(word) if self.simplify else word
        return word.lower() if self.lowercase else word

    def read(self, path: PathOrStr, encoding: Optional[str] = None) -> list[str]:
        forms = (self.fold(entry.word) for entry in read_entries(path, encoding))
        words = [word for word in forms if len(word) >= self.min_characters]
        if not words:
            raise DataError(f"{path}: no word has {self.min_characters} or more characters")
        return words
