"""What a stop does: end a sentence, belong to an abbreviation, or neither.

Where it is doubtful, the sentence goes on, since no entity can cross a sentence's end.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_TITLES = """adm amb brig capt cmdr col cpl dr drs fr gen gov hon insp lt maj messrs mlle mme mr mrs
    ms msgr mx pres prof rep reps rev rt sen sgt sr jr esq supt ph"""
_FIRMS = """assn assoc bhd bros cie co corp cos dept dist div govt grp hldgs hosp inc ind inds inst
    int intl lab labs ltd ltda mfg mgmt natl pte pty pvt sdn soc svcs sys univ"""
_PLACES = """ala apt ariz ave bldg blvd calif colo conn ct fla ft ga hwy kan ky ln md mich minn mt
    neb nev okla ore pl rd sq st ste tenn va vt wis wyo"""
_OTHERS = """al approx apr aug cf dec etc feb fig figs jan jul jun nos nov oct pp ref sep sept tel v
    vol vs"""
ABBREVIATIONS = frozenset(f"{_TITLES} {_FIRMS} {_PLACES} {_OTHERS}".split())

# Words that are seldom in a name, and so have a capital only where a sentence opens.
FUNCTION_WORDS = frozenset(
    """a about after also although an and as at because before both but by during each for from he
    her here his how however i if in it its many meanwhile most my no not now of on one or our
    please she since so some such thanks that the their then there these they this those to under
    was we were what when where which while who why with yet you your""".split()  # noqa: SIM905
)
# A word this short may be an abbreviation that we do not know, unless it also stands with no stop.
_LONGEST_ABBREVIATION = 5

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
    end: int  # past its closing quotes, brackets and footnote marks
    is_attached: bool  # to the word before it
    ends_sentence: bool


def chinese_stops(text: str) -> Iterator[Stop]:
    return (Stop(*match.span(), False, True) for match in _CHINESE_STOP.finditer(text))


def english_stops(text: str, abbreviations: frozenset[str]) -> Iterator[Stop]:
    stopless = cache(lambda: set(_STOPLESS.findall(text)))
    for match in _ENGLISH_STOP.finditer(text):
        start, following = match.start(), match["next"]
        is_last = match.end("gap") == len(text)
        is_spaced = is_last or bool(match["gap"]) or "。" in match["stop"]
        is_opening = is_last or (following.istitle() and following.lower() in FUNCTION_WORDS)
        found = _LAST_WORD.search(text, max(0, start - 16), start)
        word = found[0] if found else ""
        is_attached = False
        if match["stop"] != ".":  # Yahoo! said
            is_end = not following.islower()
        elif word.lower() in abbreviations or (len(word) == 1 and word.isalpha()):
            # Where it may end the sentence too, the name may or may not take it in.
            is_initial = len(following) == 1 and text.startswith(".", match.end("next"))
            is_end = is_opening and not is_initial
            is_attached = not is_end and (is_spaced or word[0].isupper())
        else:
            is_short = word[:1].isupper() and len(word) <= _LONGEST_ABBREVIATION
            is_end = is_opening or bool(match["closers"]) or not is_short or word in stopless()
        yield Stop(start, match.end(), is_attached, is_end and is_spaced)
