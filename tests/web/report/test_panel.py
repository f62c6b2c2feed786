"""The marks, and what the panel says of each."""

import re
from dataclasses import replace

from tests.helpers import EXPORT, cli, demo_texts, write_jsonl
from tests.web.report.browsing import (
    PHONE,
    focused,
    is_in_view,
    pair,
    show,
    small_controls,
    span,
    tab_stops,
    table_rows,
    texts,
    why,
)

STOPS = [
    *["Mira Voskell: PER", "Oskway: LOC, gold ORG", "Dov Lund: PER", "Tarnwick: boundary LOC"],
    *["Tarnwick Bay: gold LOC", "Leeds: missed LOC", "Nothing: removed ORG", "Voskell: PER"],
    *["Monday: spurious ORG", "Quill: withdrawn PER", "Battle: boundary ORG"],
    *["Antietam: spurious LOC", "Antietam: spurious PER", "Battle of Antietam: gold MISC"],
    *["Leeds: missed LOC", "Bank of Leeds: ORG", "Bank of Leeds Trust: ORG", "Leeds: missed LOC"],
]


def test_every_tab_stop_heads_the_panel_and_stays_in_view_on_a_phone(report):
    report.set_viewport_size(PHONE)
    reached = []
    for stop in tab_stops(report):
        reached.append(stop)
        name, status = stop.split(": ")
        heading, decision = texts(report, "#details > *")[:2]
        assert heading == name == "".join(texts(report, "span.selected"))
        assert re.search("[A-Z]+", status)[0] in decision and is_in_view(report, ":focus")
    assert reached == STOPS
    assert report.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert small_controls(report) == []


def test_a_tap_opens_the_shortest_finding_that_has_the_word(report):
    headings = []
    for segment in report.locator("article:nth-child(2) span[data-key]").all():
        segment.click()
        headings.append((segment.text_content().strip(), report.text_content("h3")))
    assert headings == [
        ("Battle", "Battle"),
        ("of", "Battle of Antietam"),
        ("Antietam", "Antietam"),
        ("Bank of", "Bank of Leeds"),
        ("Leeds", "Leeds"),
        ("Trust", "Bank of Leeds Trust"),
        ("Leeds", "Leeds"),
    ]


def test_what_the_panel_says_is_true(report):
    stories = {
        "Mira Voskell: PER": "Runner-up: no entity, with 0.05.Right: the gold has the same.",
        "Oskway: LOC, gold ORG": "The name list has all of it: Oskway (FIRM)",
        "Nothing: removed ORG": "a correction removed it.Gold: nothing.",
        "Dov Lund: PER": "The first pass found Lund (PER), and the last moved the boundary.",
        "Monday: spurious ORG": "Gold: nothing.Other mentionsNone in this document.",
        "Antietam: spurious LOC": "Error (spurious). Gold: Battle of Antietam (MISC).",
        "Battle of Antietam: gold MISC": "Found here: Battle (ORG), Antietam (LOC), Antietam (PER)",
        "Leeds: missed LOC": "The gold has it as LOC.Nothing was found here.",
        "Bank of Leeds: ORG": "Other mentions1 as missed LOC.",
    }
    for name, story in stories.items():
        assert story in why(report, name)
    report.locator("article:nth-child(2) span.missed").first.click()
    nested = report.text_content("#details")
    assert "Found here: Bank of Leeds (ORG), Bank of Leeds Trust (ORG)." in nested
    assert "1 as missed LOC; 1 not marked." in nested
    report.click("#details li:has-text('not marked') button")
    assert texts(report, ".visited") == ["LEEDS"]


def test_a_label_that_the_gold_was_not_made_for_is_not_called_right(tmp_path, tab):
    gold, found = pair("Li met us in the US.", [("Li", "PER")], [("Li", "PER"), ("US", "LOC")])
    gold.partial = {"LOC": 0}
    story = why(show(tab, tmp_path, (gold, found)), "US: LOC")
    assert "Not judged" in story and "None in this document" in story
    assert "right entities (1)" in texts(tab, "option")


def test_evidence_is_quoted_with_its_sentence_and_leads_there(report):
    changed = why(report, "Voskell: PER")
    assert "The first pass said ORG" in changed and "Runner-up: Voskell (ORG), with 0.30" in changed
    assert texts(report, "#details li") == ["😀 Mira Voskell joined Oskway. (PER)"]
    assert texts(report, ".evidence") == ["Mira Voskell"] and not is_in_view(report, ".evidence")
    report.click("#details li button")
    assert is_in_view(report, ".evidence") and report.text_content("h3") == "Voskell"


def test_a_quote_keeps_to_its_sentence_and_to_whole_words(tmp_path, tab):
    long = " ".join(["extraordinary"] * 12)
    text = f"Li won in May. It was Dr. Li of St. Ives, on Monday. So {long} Li {long} ended."
    text += " 他说。Li来了。好。"
    names = [("Li", "PER", occurrence) for occurrence in range(4)]
    why(show(tab, tmp_path, pair(text, names, names)), "Li: PER")
    near = " ".join(["extraordinary"] * 8)
    assert texts(tab, "#details li") == [
        "It was Dr. Li of St. Ives, on Monday. (PER)",
        f"…{near} Li {near}… (PER)",
        "Li来了。 (PER)",
    ]


def test_a_spread_mention_names_its_source_and_lights_up_its_entity(tmp_path, tab):
    text = "😀 Joren Talbeck appealed.\n\nMr Talbeck lost.\n\nMrs Talbeck won."
    names = [("Joren Talbeck", "PER"), ("Talbeck", "PER", 1), ("Talbeck", "PER", 2)]
    gold, found = pair(text, [], names)
    full, short, other = found.entities
    found.entities = [
        replace(full, entity_id=1),
        replace(short, entity_id=1, spread_from=span(text, *names[0])[:2]),
        replace(other, entity_id=2),
    ]
    story = why(show(tab, tmp_path, (gold, found)), "Talbeck: PER")
    assert "found at another place, with confidence 0.90:😀 Joren Talbeck appealed. (PER)" in story
    assert texts(tab, ".together") == ["Joren Talbeck"]


def test_the_keyboard_goes_into_the_panel_and_back_to_the_same_mark(report):
    why(report, "Oskway: LOC, gold ORG")
    position = report.evaluate("scrollY")
    for key in ("Space", "Enter"):
        report.keyboard.press(key)
        assert focused(report) == "Why"
        report.keyboard.press("Shift+Tab")
        assert focused(report) == "Oskway: LOC, gold ORG"
    for key in ("Enter", "Tab", "Tab", "Shift+Tab", "Shift+Tab"):
        report.keyboard.press(key)
    assert (focused(report), report.evaluate("scrollY")) == ("Oskway: LOC, gold ORG", position)

    report.dispatch_event(":focus", "keydown", {"key": "Escape", "isComposing": True})
    report.press("#search", "Escape")
    assert (focused(report), texts(report, "h3")) == ("Find text or an id", ["Oskway"])
    report.press("#close", "Escape")
    assert (focused(report), texts(report, "h3")) == ("Oskway: LOC, gold ORG", [])


def test_a_labels_colour_is_its_own_in_any_report_and_errors_look_unlike(report, tmp_path):
    def colour(status):
        tag = report.locator(f"article [data-status='{status}']").first
        return tag.evaluate("node => getComputedStyle(node).backgroundColor")

    kinds = ["PER", "ORG", "missed LOC", "spurious ORG", "LOC, gold ORG", "boundary LOC"]
    assert len(set(map(colour, kinds))) == len(kinds)
    colours = []
    for others in ([], [("a", "ACT"), ("b", "BODY")]):
        show(report, tmp_path, pair("a b c d", [], [*others, ("c", "PER"), ("d", "STATUTE")]))
        colours.append([colour("PER"), colour("STATUTE")])
    assert colours[0] == colours[1]


def test_a_real_models_evidence_attention_and_markup_as_text(tmp_path, tab):
    markup = '</script><!-- <img src=x onerror="document.body.remove()"> $data &amp;'
    rows = [{"id": markup, "text": f"😀他在北京{markup}", "entities": [[1, 2, markup]]}]
    rows += [{"text": text, "entities": []} for text in demo_texts("chinese")]
    source, page = write_jsonl(tmp_path / "in.jsonl", rows), tmp_path / "report.html"
    assert cli("report", EXPORT, source, "-o", page).status == 0
    tab.goto(page.as_uri())
    assert texts(tab, "article p") == [row["text"] for row in rows]
    assert texts(tab, "article h2")[0] == markup and markup in texts(tab, "td")

    tab.locator("article span", has_text="京").first.click()
    assert "京,北京,1.00,1.00" in table_rows(tab, "#details") and not tab.locator("img").count()
    for tag in tab.locator(".tag.changed").all():
        tag.click()
        if evidence := texts(tab, ".evidence"):
            break
    assert f"Evidence: {evidence[0]}" in tab.text_content("#details")
