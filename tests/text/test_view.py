import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning.text.view import View


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("zo%C3%AB%40x", "zoë@x"),
        (r"a\u0040b\nc", "a@b\nc"),
        (r"C:\temp\new", r"C:\temp\new"),
        ("a&#64;b", "a@b"),
        ("Vos\u00adkell\r\n> > wro-\nte", "Voskell\nwrote"),
        ("jo (at) example [dot] org", "jo@example.org"),
        ("jo at example dot com", "jo@example.com"),
        ("I L K A  B E R G", "ILKA  BERG"),
        ("five five five, double one two three", "5551123"),
        ("一三八，零零一三，八〇〇〇", "13800138000"),
        ("O2O 7946 O38l", "020 7946 0381"),
        ("１２３\u00a0٤", "123 4"),
        ("at one or two, BO1 in 二〇一五年", "at one or two, BO1 in 二〇一五年"),
    ],
)
def test_a_disguise_is_undone_and_maps_back_to_all_that_was_written(written, read):
    view = View(f"See: {written}!")
    assert view.text == f"See: {read}!"
    assert view.offsets(5, 5 + len(read)) == (5, 5 + len(written))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["%20", "\\n", "\u200b", "\n> ", " (at) ", "\0", "Zed", "-"])))
def test_plain_words_keep_their_offsets_among_disguises(pieces):
    text = "".join(pieces)
    view = View(text)
    starts = [view.offsets(at, at + 1)[0] for at, letter in enumerate(view.text) if letter == "Z"]
    assert starts == [at for at, letter in enumerate(text) if letter == "Z"]
