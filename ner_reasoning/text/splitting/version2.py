"""Keeps splitting 2, for the models that were trained with it. Never change what it gives."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ner_reasoning.text.characters import GAP, INVISIBLE, fold_width
from ner_reasoning.text.document import Offsets, Sentence
from ner_reasoning.text.splitting.choices import Choices
from ner_reasoning.text.splitting.version2_lines import FUNCTION_WORDS, hard_breaks

# Han, kana and their marks are written without spaces, so each is a token.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff61-\uff9f\U00020000-\U0003134f"
_FOOTNOTE_DIGITS = "²³¹\u2070-\u209f\u2460-\u24ff\u2776-\u2793"
# Accents and vowel signs, which `\w` lacks.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u0652\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
)
_SOFT_JOINERS = "\u00ad\u200c\u200d"

_ALPHANUMERIC = f"[^\\W_{_UNSPACED}{_FOOTNOTE_DIGITS}]"
_LETTER = f"[^\\W\\d_{_UNSPACED}{_FOOTNOTE_DIGITS}]"
_VISIBLE = f"[^{GAP}{INVISIBLE}]"
_CLITIC = f"['’](?i:s|re|ve|ll|d|m)(?!{_ALPHANUMERIC})"
_NOT = f"[nN]['’][tT](?!{_ALPHANUMERIC})"
_INSIDE_A_WORD = f"[{_MARKS}]+{_ALPHANUMERIC}*|[{_SOFT_JOINERS}]{_ALPHANUMERIC}+"

_ENGLISH = re.compile(
    f"""
    [A-Za-z]+(?=[ ,\\n])                                      # most words, quickly
    | [A-Za-z](?:\\.[A-Za-z](?!{_ALPHANUMERIC}|['’][A-Z][a-z]))+\\.?  # U.S.
    | [A-Z]{{1,2}}&[A-Z]{{1,2}}(?!{_ALPHANUMERIC})            # AT&T
    | [A-Za-z]{{2,6}}?(?={_NOT}) | {_NOT} | {_CLITIC}
    | {_ALPHANUMERIC}+ (?:
        {_INSIDE_A_WORD}
        | (?<=\\d)[.,:]\\d{_ALPHANUMERIC}*                    # 1,500.25
        | (?<={_LETTER})(?!{_CLITIC})['’]{_LETTER}+           # O'Brien
    )*
    | \\.+ | -+ | =+ | \\*+ | _+ | \\#+ | ~+ | [!?]+
    | {_VISIBLE}
    """,
    re.VERBOSE,
)
# A number is read digit by digit, as the character vectors know it.
_CHINESE = re.compile(f"\\d{{0,8}}{_LETTER}{_ALPHANUMERIC}*(?:{_INSIDE_A_WORD})*|{_VISIBLE}")

_TITLES = """adm amb brig capt cmdr col cpl dr drs fr gen gov hon insp lt maj messrs mlle mme mr mrs
    ms msgr mx pres prof rep reps rev rt sen sgt sr jr esq supt ph"""
_FIRMS = """assn assoc bhd bros cie co corp cos dept dist div govt grp hldgs hosp inc ind inds inst
    int intl lab labs ltd ltda mfg mgmt natl pte pty pvt sdn soc svcs sys univ"""
_PLACES = """ala apt ariz ave bldg blvd calif colo conn ct fla ft ga hwy kan ky ln md mich minn mt
    neb nev okla ore pl rd sq st ste tenn va vt wis wyo"""
_OTHERS = """al approx apr aug cf dec etc feb fig figs jan jul jun nos nov oct pp ref sep sept tel v
    vol vs"""
_ABBREVIATIONS = frozenset(f"{_TITLES} {_FIRMS} {_PLACES} {_OTHERS}".split())

# A word this short may be an abbreviation that we do not know, unless it also stands with no stop.
_MAX_ABBREVIATION = 5

_CLOSERS = "\"'”’»)\\]}）」』】》〉"
_CHINESE_STOP = re.compile(f"[。｡！？!?][。｡！？!?{_CLOSERS}]*")
_FOOTNOTE = r"\[\w{1,3}\]|[²³¹\u2070-\u2079]"
_ENGLISH_STOP = re.compile(
    f"(?P<stop>[.!?…。]+)(?P<closers>(?:[{_CLOSERS}*_]| [{_CLOSERS}](?!\\S)|{_FOOTNOTE})*)"
    "(?=(?P<gap>\\s*)(?P<next>\\w*))"
)
_STOPLESS = re.compile(r"\b[A-Z]\w*\b(?!\.)")
_LAST_WORD = re.compile(r"(?<![\w'’])[^\W_]+$")


class Stop(NamedTuple):
    start: int
    end: int  # It is past its closing quotes, brackets and footnote marks.
    is_attached: bool  # It says whether no space stands before it.
    ends_sentence: bool


def split(text: str, choices: Choices) -> list[Sentence]:
    if choices.by_character:
        tokens = _characters(text, [(0, len(text))])
        stops = [Stop(*match.span(), False, True) for match in _CHINESE_STOP.finditer(text)]
    else:
        text = fold_width(text)
        tokens = list(map(re.Match.span, _ENGLISH.finditer(text)))
        stops = list(_english_stops(text, _ABBREVIATIONS | choices.abbreviations))
    tokens = _attached(tokens, [stop.start for stop in stops if stop.is_attached])
    ends = [stop.end for stop in stops if stop.ends_sentence]
    ends += hard_breaks(text, choices.split_on_newline, choices.by_character)
    cuts = sorted({0, len(tokens), *(bisect_left(tokens, (end,)) for end in ends)})
    return [tokens[start:end] for start, end in pairwise(cuts)]


def refine(text: str, sentences: list[Sentence], choices: Choices) -> list[Sentence]:
    return [_characters(text, given) for given in sentences] if choices.by_character else sentences


def _characters(text: str, stretches: Iterable[Offsets]) -> list[Offsets]:
    """Splits into characters, but keeps a word in an alphabet whole."""
    return [match.span() for stretch in stretches for match in _CHINESE.finditer(text, *stretch)]


def _attached(tokens: Sentence, stops: list[int]) -> Sentence:
    """Joins each of these stops to the token before it."""
    joined: Sentence = []
    done = 0
    for stop in stops:
        index = bisect_left(tokens, (stop,))
        if index > done and tokens[index : index + 1] == [(stop, stop + 1)]:
            joined += [*tokens[done : index - 1], (tokens[index - 1][0], stop + 1)]
            done = index + 1
    return joined + tokens[done:]


def _english_stops(text: str, abbreviations: frozenset[str]) -> Iterator[Stop]:
    stopless = cache(lambda: set(_STOPLESS.findall(text)))
    for match in _ENGLISH_STOP.finditer(text):
        start, following = match.start(), match["next"]
        is_last = match.end("gap") == len(text)
        is_spaced = is_last or bool(match["gap"]) or "。" in match["stop"]
        is_opening = is_last or (following.istitle() and following.lower() in FUNCTION_WORDS)
        found = _LAST_WORD.search(text, max(0, start - 16), start)
        word = found[0] if found else ""
        is_attached = False
        if match["stop"] != ".":  # An example is "Yahoo! said".
            is_end = not following.islower()
        elif word.lower() in abbreviations or (len(word) == 1 and word.isalpha()):
            # Where it may end the sentence too, the name may or may not take it in.
            is_initial = len(following) == 1 and text.startswith(".", match.end("next"))
            is_end = is_opening and not is_initial
            is_attached = not is_end and (is_spaced or word[0].isupper())
        else:
            is_short = word[:1].isupper() and len(word) <= _MAX_ABBREVIATION
            is_end = is_opening or bool(match["closers"]) or not is_short or word in stopless()
        yield Stop(start, match.end(), is_attached, is_end and is_spaced)
