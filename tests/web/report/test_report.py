"""The report's overview, filters, search and pages, and Back."""

import pytest

from tests.web.report.browsing import (
    PHONE,
    is_in_view,
    pair,
    show,
    tab_stops,
    table_rows,
    texts,
    why,
)

VIEW = """() => ({
    controls: [...document.querySelectorAll("input, select")].map((control) => control.value),
    shown: [...document.querySelectorAll("nav span, #name, article h2, h3, .selected, .visited")]
        .map((node) => node.textContent),
    position: Math.round(scrollY),
})"""


@pytest.fixture
def long_report(tmp_path, tab):
    """Fifty documents. Every tenth misses Leeds, and has Li before and after many lines."""

    def document(number):
        people = [("Li", "PER"), ("Li", "PER", 1)]
        text = "Li left Leeds.\n" + "Time passed.\n" * (40 if number % 10 == 9 else 2) + "Li won."
        place = [("Leeds", "LOC")]
        return pair(text, people + place, people + place * (number % 10 != 9), f"d{number}")

    return show(tab, tmp_path, *map(document, range(50)))


def test_it_opens_with_the_names_that_go_wrong_most_often(report):
    lists = [texts(report, f"#advice > :nth-child({number}) li") for number in (1, 2, 3)]
    assert lists == [
        ["Leeds 3 of 3"],
        ["Antietam 2 of 2", "Monday 1 of 1"],
        ["Oskway 1 of 1", "Tarnwick Bay 1 of 1", "Battle of Antietam 1 of 1"],
    ]
    report.click("#advice button:has-text('Antietam 2')")
    assert (texts(report, "h3"), report.text_content("#count")) == (["Antietam"], "1 of 2 matches")
    assert list(tab_stops(report)) == ["Antietam: spurious LOC", "Antietam: spurious PER"]
    report.click("#name")
    assert report.text_content("#count") == "3 matches"


def test_with_no_gold_it_opens_with_the_least_sure_names(tmp_path, tab):
    found = [("Li", "PER"), ("Tao", "PER"), ("Oslo", "LOC")]
    show(tab, tmp_path, pair("Li, Tao, Oslo", [], found, confidences={"Li": 0.7, "Oslo": 0.2}))
    assert texts(tab, "#advice li") == ["Oslo 0.20", "Li 0.70"]
    assert "Gold" not in why(tab, "Li: PER") and not tab.locator("table").count()


def test_the_models_own_scores_stand_beside_the_corrected_ones(report):
    assert texts(report, "#scores h2")[:2] == [
        "Scores of the model alone",
        "Scores with the corrections",
    ]
    # Five are right, of eleven in the gold. The model found twelve, and a correction removed one.
    overall = [row for row in table_rows(report, "#scores") if row.startswith("overall")]
    assert overall == ["overall,41.7,45.5,43.5,11", "overall,45.5,45.5,45.5,11"]
    assert table_rows(report, "#scores > :last-child") == [
        ",missed,boundary,LOC,MISC,ORG,PER",
        *["LOC,3,1,,,,", "MISC,,1,,,,", "ORG,,,1,,2,", "PER,,,,,,3", "spurious,,,1,,1,1"],
    ]


def test_a_models_labels_are_not_passed_off_as_gold(tmp_path, tab):
    gold, found = pair("Li won.", [("Li", "PER")], [("Li", "PER")])
    gold.model_labelled = "ner-reasoning"
    show(tab, tmp_path, (gold, found))
    assert texts(tab, "#scores h2")[0] == "Agreement"
    assert "A model made the labels of 1 document" in tab.text_content(".warning")


def test_filters_count_and_combine(report):
    assert texts(report, "#subject p")[0] == "The model runs/mine, on dev.jsonl"
    counts = {"all errors (9)", "right entities (5)", "changed by a correction (1)"}
    assert counts <= set(texts(report, "option"))
    report.select_option("#show", "right entities")
    report.select_option("#label", "ORG")
    assert list(tab_stops(report)) == ["Bank of Leeds: ORG", "Bank of Leeds Trust: ORG"]
    report.select_option("#show", "all errors")
    assert report.text_content("#count") == "3 matches" and texts(report, "h3") == []
    report.locator("#below").press_sequentially("0.5")
    assert list(tab_stops(report)) == ["Oskway: LOC, gold ORG"]


def test_a_search_counts_its_hits_and_steps_through_them_over_pages(long_report):
    tab = long_report
    tab.fill("#search", "LEFT  lee")
    assert (tab.text_content("#count"), "".join(texts(tab, ".hit"))) == ("50 hits", "left Lee" * 20)
    for key, count, name in [
        ("Enter", "1 of 50 hits", "d0"),
        ("Shift+Enter", "50 of 50 hits", "d49"),
        ("Shift+Enter", "49 of 50 hits", "d48"),
    ]:
        tab.press("#search", key)
        assert tab.text_content("#count") == count and is_in_view(tab, ".visited")
        assert texts(tab, "article:has(.visited) h2") == [name]
    tab.fill("#search", "d21")
    assert texts(tab, "article h2") == texts(tab, ".hit") == ["d21"]
    tab.fill("#search", "(.*")
    assert (tab.text_content("#count"), texts(tab, "article")) == ("0 hits", [])


def test_back_and_forward_return_to_exactly_each_view(long_report):
    tab = long_report

    def click(selector):
        tab.locator(selector).first.evaluate("node => node.click()")  # Playwright's would scroll.

    def type_into(selector, keys):
        tab.locator(selector).evaluate("node => node.focus({preventScroll: true})")
        tab.keyboard.type(keys)

    steps = [
        lambda: type_into("#search", "Leeds"),
        lambda: type_into("#below", "0.95"),
        lambda: click("footer button:last-child"),
        lambda: click("#advice button"),
        lambda: click("#next-match"),
        lambda: click("#name"),
        lambda: click("#details li button"),
    ]
    views = []
    for number, step in enumerate(steps):
        tab.locator("article .tag").nth(2 + 3 * (number % 4)).click()
        tab.evaluate(f"scrollBy(0, {400 + number})")
        views.append(tab.evaluate(VIEW))
        step()
        assert tab.evaluate(VIEW) != views[-1]

    def travel(move):
        tab.evaluate(f"new Promise((done) => {{ onpopstate = () => done(); history.{move}(); }})")
        return tab.evaluate(VIEW)

    last = tab.evaluate(VIEW)
    assert last["controls"][0] == "missed errors"
    assert [travel("back") for _ in steps] == views[::-1]
    assert [travel("forward") for _ in steps] == [*views[1:], last]
    tab.reload()
    assert tab.evaluate(VIEW) == last


def test_a_mistyped_address_shows_the_report(report):
    report.goto(f"{report.url}#show=x&page=99&selected=7.x&place=0.9999.99999&below=y")
    report.wait_for_selector("#documents:has-text('Nothing matches')")
    report.goto(f"{report.url.partition('#')[0]}#page=-1&place=0.9999.99999")
    report.wait_for_selector("article:nth-child(3)")


def test_on_a_phone_the_pager_the_misses_and_the_hint_are_at_hand(tmp_path, tab):
    labels = [(letter, f"LONG_LABEL_{letter}") for letter in "ABCDEFGH"]
    tab.set_viewport_size(PHONE)
    text = "A B C D E F G H " + "word " * 1200
    show(tab, tmp_path, *(pair(text, labels, labels[1:]) for _ in range(5)))
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    misses = tab.locator("th:text-is('missed')").bounding_box()
    assert misses["x"] + misses["width"] < PHONE["width"] and tab.is_visible("#hint")
    for position in ("4000", "document.body.scrollHeight - 1500"):
        tab.evaluate(f"scrollTo(0, {position})")
        assert is_in_view(tab, "nav .pager")
    tab.click("footer button:last-child")
    assert texts(tab, ".pager span") == ["3 to 4 of 5 documents"] * 2
    assert is_in_view(tab, "article h2")


def test_the_arrows_go_on_from_the_last_mark_that_was_selected(report):
    report.select_option("#show", "missed errors")
    why(report, "Battle: boundary ORG")
    report.click("#close")
    report.click("#next-match")
    assert report.text_content("#count") == "2 of 3 matches"
    why(report, "Monday: spurious ORG")
    report.click("#previous-match")
    assert report.text_content("#count") == "1 of 3 matches"


def test_a_search_keeps_to_the_filters_and_to_the_starts_of_words(report):
    for label, search, count in [("", "eeds", 0), ("", "leeds", 4), ("PER", "leeds", 0)]:
        report.select_option("#label", label)
        report.fill("#search", search)
        assert report.text_content("#count") == f"{count} hits"


def test_all_the_names_can_be_listed(tmp_path, tab):
    names = [(letter, "PER") for letter in "ABCDEFGHIJ"]
    show(tab, tmp_path, pair("A B C D E F G H I J", names, []))
    tab.click("#advice button:text('all 10 names')")
    assert texts(tab, "#advice li") == [f"{name} 1 of 1" for name, _ in names]
