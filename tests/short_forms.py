"""Whether the English demo's model reads the document.

Each document gives an invented full name, and then its short form in a sentence that would fit a
person and a company alike.
"""

from itertools import cycle, product

from ner_reasoning import Tagger

_NAMES = [
    "".join(parts)
    for parts in product(("Br", "Quil", "Zand", "Thess", "Vol"), ("ax", "eby", "ory", "ington"))
]
_INTRODUCTIONS = {
    "PER": ["Dr Maria {} spoke at the school on Monday.", "The coach, Peter {}, was pleased."],
    "ORG": ["{} Energy reported a rise in profit on Monday.", "She works for {} Shipping."],
}
_NEUTRAL = [
    "Nobody had expected this from {}.",
    "{} was in the news again.",
    "Much has been written about {} since then.",
    "It was a good week for {}.",
    "What comes next for {} is not clear.",
]


def count_right(tagger: Tagger) -> tuple[int, int, int]:
    """How many short forms the first pass gets right, and the second, and how many there are."""
    cases = [
        (f"{introduction.format(name)} It rained. ", sentence, name, label)
        for label, introductions in _INTRODUCTIONS.items()
        for (name, introduction), sentence in zip(product(_NAMES, introductions), cycle(_NEUTRAL))
    ]
    first = last = 0
    for before, sentence, name, label in cases:
        start = len(before) + sentence.index("{}")
        row = tagger(before + sentence.format(name)).to_json()
        at_name = [
            e
            for e in row["entities"] + row["withdrawn"]
            if (e["start"], e["text"]) == (start, name)
        ]
        first += any(e.get("first_pass_label", e["label"]) == label for e in at_name)
        last += any(e["label"] == label and "confidence" in e for e in at_name)
    return first, last, len(cases)
