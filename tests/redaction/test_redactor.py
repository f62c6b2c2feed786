import random
import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import ner_reasoning
from ner_reasoning import DataError, Redactor
from tests.redaction.helpers import ScriptedTagger

NAMES = {
    **dict.fromkeys(["Mira Voskell", "Jon Voskell", "Voskell", "Joren Talbeck", "Talbeck"], "PER"),
    "张伟明": "PER",
    "Oskway Ltd": "ORG",
}
STYLES = ["placeholder", "mask", "surname", "fake"]


class KnowingTagger(ScriptedTagger):
    """Finds each of the names at its first mention, if the text has one."""

    def __init__(self, names=NAMES, probability=0.99):
        super().__init__()
        self.names, self.probability = names, probability
        self.backend.threads, self.backend.can_fork = 1, True

    def _words(self, text, labels, min_probability):
        names = sorted(re.findall("|".join(self.names), text), key=len)
        found = {name: (self.names[name], self.probability) for name in names}
        return ScriptedTagger(found)._words(text, labels, min_probability)


def random_text(generator):
    others = [
        "wrote to",
        "[PER 1]",
        "[ORG 7]",
        "**",
        "[",
        "😀",
        "mira@oskway.example",
        "said",
        "3月",
    ]
    parts = generator.choices([*NAMES, *others], k=generator.randint(0, 10))
    return "".join(part + generator.choice([" and ", ", so ", ".\n", "\n\n"]) for part in parts)


@pytest.mark.parametrize("style", STYLES)
def test_restoring_a_redacted_text_gives_it_back_before_and_after_saving(style, tmp_path):
    generator, redactor = random.Random(style), Redactor(KnowingTagger(), style=style)
    originals = {redactor.redact("[PER 1], [ORG 7]"): "[PER 1], [ORG 7]"}
    for _ in range(60):
        text = random_text(generator)
        redacted = redactor.redact(text)
        assert not re.search("Voskell|Talbeck|伟明|(?i:oskway)", redacted)
        assert redactor.restore(redacted) == text
        originals[redacted] = text
    redactor.save(tmp_path / "state")
    loaded = Redactor.load(tmp_path / "state", KnowingTagger())
    assert {redacted: loaded.restore(redacted) for redacted in originals} == originals
    later = "Joren Talbeck wrote to Mira Voskell at Oskway Ltd and to 张伟明."
    assert loaded.redact(later) == redactor.redact(later)
    assert stat.S_IMODE((tmp_path / "state").stat().st_mode) == 0o600


@pytest.mark.parametrize("style", ["placeholder", "surname", "fake"])
def test_an_edited_text_gets_each_name_back_however_it_is_cut_into_chunks(style):
    generator, redactor = random.Random(style), Redactor(KnowingTagger(), style=style)
    names = ["Mira Voskell", "Joren Talbeck", "Oskway Ltd", "张伟明", "mira@oskway.example"]
    shown = {name: redactor.redact(name) for name in names}
    for _ in range(100):
        parts = generator.choices([*names, "[PER 9]", "[", "**", "and", "x[1]"], k=6)
        answer, expected = "> " + ", ".join(shown.get(p, p) for p in parts), "> " + ", ".join(parts)
        assert redactor.restore(answer) == expected
        cuts = sorted(generator.choices(range(len(answer)), k=generator.randint(0, 40)))
        chunks = [answer[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        assert "".join(redactor.restore_stream(chunks)) == expected


def test_a_stream_holds_back_only_what_may_become_a_placeholder():
    redactor = Redactor(KnowingTagger())
    redactor.redact("Mira Voskell")
    chunks = ["Dear [PE", "R 1], see ", "[a] and [PER", " 1"]
    expected = ["Dear ", "Mira Voskell, see ", "[a] and ", "[PER 1"]
    assert list(redactor.restore_stream(chunks)) == expected


def test_a_placeholder_is_known_however_a_model_rewrites_it_and_nothing_else_changes():
    redactor = Redactor(KnowingTagger())
    redactor.redact("Mira Voskell of Oskway Ltd")
    forms = [
        "[per 1]",
        "[PER1]",
        "[ Per_1 ]",
        "[**PER 1**]",
        r"\[PER\_1\]",
        "【PER 1】",
        "[PER\n1]",
    ]
    cases = {f"To {form}'s.": "To Mira Voskell's." for form in forms}
    cases |= dict.fromkeys(["**[PER 1]**", "**PER 1**"], "**Mira Voskell**")
    untouched = "[PER 2], [PER 11], [PER 1-1], [LOC 1], [1], 5 per 1 hour, PER 1, **Per 1**"
    for answer, expected in {**cases, untouched: untouched}.items():
        assert redactor.restore(answer) == "".join(redactor.restore_stream(answer)) == expected


def test_one_person_keeps_one_placeholder_in_whichever_form_comes_first():
    redactor = Redactor(KnowingTagger(probability=0.7))
    texts = ["Ask Voskell.", "Ask Joren Talbeck.", "Ask Mira Voskell.", "Ask Talbeck.", "Ask Mira."]
    assert [redactor.redact(text)[9] for text in texts] == list("12121")
    assert redactor.redact("Ask Jon Voskell.") == "Ask [PER 3]."
    assert (
        redactor.restore("[PER 1], [PER 2], [PER 3]") == "Mira Voskell, Joren Talbeck, Jon Voskell"
    )


def test_an_invented_name_is_restored_by_its_parts_too():
    redactor = Redactor(KnowingTagger(), style="fake")
    given, surname = redactor.redact("Mira Voskell").split()
    answer = f"{given}, Ms {surname.upper()} and {surname}xy"
    assert redactor.restore(answer) == f"Mira, Ms VOSKELL and {surname}xy"


def test_a_code_is_invented_though_the_text_holds_every_digit():
    redactor = Redactor(KnowingTagger({"Bel1amy": "ID"}), style="fake")
    redacted = redactor.redact("Bel1amy has 0, 1, 2, 3, 4, 5, 6, 7, 8, 9")
    assert re.match(r"(?!Bel1amy)[A-Z][a-z]{2}\d[a-z]{3} has", redacted)


def test_threads_never_give_two_people_one_placeholder():
    names = [f"Ka{a}{b}ra Vo{b}{a}kell" for a in "bdfgl" for b in "mnprt"]
    redactor = Redactor(KnowingTagger(dict.fromkeys(names, "PER")))
    with ThreadPoolExecutor(8) as threads:
        shown = list(threads.map(redactor.redact, names * 3))
    assert len(set(shown)) == len(names) and shown == shown[: len(names)] * 3
    assert redactor.restore("; ".join(shown)) == "; ".join(names * 3)


def test_the_options_of_redact_apply():
    text = "Mira Voskell and Joren Talbeck of Oskway Ltd, mira@example.org"
    redactor = Redactor(KnowingTagger(), labels="PER", leave=["Joren Talbeck"], patterns=False)
    assert redactor.redact(text).startswith("[PER 1] and Joren Talbeck of Oskway Ltd, ")
    with pytest.raises(DataError, match="over 20 characters"):
        Redactor(KnowingTagger(), max_characters=20).redact(text)


@pytest.mark.parametrize("text", ["Call Voskell.", "Voskell " * 900, "Voskell\0", "a/[Voskell]/*"])
def test_redact_does_not_quote_a_text_that_it_is_given_for_a_path(text, tmp_path):
    with pytest.raises(DataError, match=r"ner_reasoning\.Redactor") as raised:
        ner_reasoning.redact(KnowingTagger(), text, tmp_path / "out")
    assert "Voskell" not in str(raised.value) and raised.value.__suppress_context__
