"""The page in headless Chromium, under its own content policy."""

import pytest

from ner_reasoning import Document
from ner_reasoning.corpus.document import Span
from ner_reasoning.decoding.explanation import Change, ExplainedDocument, RunnerUp
from ner_reasoning.lexicon.corrections import Corrections, Rule
from ner_reasoning.report.building import Subject, write_page
from tests.helpers import cli, write_jsonl

TEXT = "😀 Mira Voskell joined Oskway. Then Dov Lund left Tarnwick Bay for Leeds.\n"
TEXT += "Nothing happened.\n" * 120 + "Later that year Voskell spoke on Monday. So did Quill."


def span(name, label):
    return Span(TEXT.rindex(name), TEXT.rindex(name) + len(name), label)


@pytest.fixture
def opened(tmp_path, tab):
    def open_report(run, rows):
        page, source = tmp_path / "report.html", write_jsonl(tmp_path / "in.jsonl", rows)
        assert cli("report", run.archive, source, "-o", page).status == 0
        tab.goto(page.as_uri())

    return open_report


@pytest.fixture
def page(tmp_path, tab):
    """One document with each kind of finding, and one with none."""
    full, short = span("Mira Voskell", "PER"), span("Voskell", "PER")
    gold, found = Document(TEXT, id="memo-1"), ExplainedDocument(TEXT, id="memo-1")
    gold.add_entities(
        [
            full,
            short,
            span("Oskway", "ORG"),
            span("Tarnwick Bay", "LOC"),
            span("Leeds", "LOC"),
            span("Dov Lund", "PER"),
        ]
    )
    sure = [
        full,
        span("Dov Lund", "PER"),
        span("Tarnwick", "LOC"),
        span("Monday", "ORG"),
        span("Nothing", "ORG"),
    ]
    confidences = {**dict.fromkeys(sure, 0.9), short: 0.6, span("Oskway", "LOC"): 0.4}
    found.add_entities(confidences, confidences)
    found.changes = {short: Change("ORG", [full]), span("Dov Lund", "PER"): Change(None, [])}
    found.runners_up = {
        short: RunnerUp(*short[:2], "ORG", 0.3),
        full: RunnerUp(*full[:2], None, 0.05),
    }
    found.withdrawn, found.names = (
        [span("Lund", "PER"), span("Quill", "PER")],
        [span("Oskway", "FIRM")],
    )
    found = Corrections([Rule("never", "*", "Nothing")], [["PER", "ORG", "LOC"]])(found)
    documents = (
        [gold, Document("Calm.", id="note-2")],
        [found, ExplainedDocument("Calm.", id="note-2")],
    )
    write_page(*documents, tmp_path / "report.html", Subject("runs/mine", "dev.jsonl"))
    tab.goto((tmp_path / "report.html").as_uri())
    return tab


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def why(page, name):
    page.locator("article span", has_text=name).last.click()
    return page.text_content("#details")


def tab_stops(page):
    page.focus("summary")
    for _ in range(page.locator("article [tabindex='0']").count()):
        page.keyboard.press("Tab")
        yield page.evaluate("document.activeElement.textContent")


def test_filters_count_and_combine(page):
    assert page.text_content("#subject") == "The model runs/mine, on dev.jsonl"
    assert {"all errors (4)", "missed errors (1)", "changed by a correction (1)"} <= set(
        texts(page, "option")
    )
    page.select_option("#filter", "all errors")
    assert list(tab_stops(page)) == ["Oskway", "Tarnwick", "Leeds", "Monday"]
    page.select_option("#label", "ORG")
    assert list(tab_stops(page)) == ["Oskway", "Monday"]
    page.fill("#below", "0.5")
    assert (list(tab_stops(page)), page.text_content("#count")) == (
        ["Oskway"],
        "1 match in 1 document",
    )


def test_search_lights_its_hits_and_finds_an_id(page):
    page.fill("#search", "VOSK")
    assert texts(page, "article .hit") == ["Vosk", "Vosk"]
    page.fill("#search", "note-")
    assert texts(page, "article h2") == texts(page, "article .hit") == ["note-2"]
    page.fill("#search", "(.*")
    assert page.text_content("#position") == "none"


def test_the_errors_look_unlike_each_other(page):
    badges = page.eval_on_selector_all(
        "article [data-error]",
        "all => all.map(n => [n.dataset.error, getComputedStyle(n, '::before').backgroundColor])",
    )
    assert [name for name, _ in badges] == ["label: ORG", "boundary", "missed: LOC", "spurious"]
    assert len({colour for _, colour in badges}) == 4


def test_why_has_an_answer_for_any_entity(page):
    unchanged = why(page, "Mira Voskell")
    assert "Runner-up: no entity, with 0.05" in unchanged and "1 as PER" in unchanged
    assert "No match in a word list.No match in a name list." in unchanged
    assert "The name list has all of it: Oskway (FIRM)" in why(page, "Oskway")
    assert "a correction removed it" in why(page, "Nothing")
    assert "Error (missed). Gold: Leeds (LOC)." in why(page, "Leeds")
    for part in ("Dov", "Lund"):
        story = why(page, part)
        assert story.count("The first pass") == 1 and "read Lund (PER), and the last moved" in story


def test_evidence_is_quoted_with_its_sentence_and_leads_there(page):
    changed = why(page, "Voskell")
    assert "The first pass said ORG" in changed and "Runner-up: Voskell (ORG), with 0.30" in changed
    assert texts(page, "#details li") == ["😀 Mira Voskell joined Oskway. (PER)"]
    evidence = page.locator("article .evidence")
    assert evidence.text_content() == "Mira Voskell" and evidence.bounding_box()["y"] < 0
    page.click("#details li button")
    assert 0 < evidence.bounding_box()["y"] < page.viewport_size["height"]


def test_a_filter_clears_the_panel_and_back_restores_the_controls(page):
    why(page, "Oskway")
    page.select_option("#filter", "missed errors")
    assert "Oskway" not in page.text_content("#details")
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#filter"), texts(page, "article h2")) == ("missed errors", ["memo-1"])
    page.go_back()
    page.wait_for_selector("article:nth-child(2)")
    assert page.input_value("#filter") == "all documents"


def test_on_a_phone_the_keyboard_reaches_everything_and_the_panel_hides_nothing(page):
    page.set_viewport_size({"width": 375, "height": 667})
    reached = []
    for name in tab_stops(page):
        reached.append(name)
        own, panel = (page.locator(x).bounding_box() for x in ("article :focus", "#panel"))
        assert own["y"] >= 0 and own["y"] + own["height"] <= panel["y"]
    assert {"Leeds", "Quill", "Nothing"} <= set(reached)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.keyboard.press("Escape")
    assert page.is_hidden("#panel")
    page.keyboard.press("Enter")
    page.click("#close")
    assert page.is_hidden("#panel") and page.text_content("article :focus") == "Quill"


def test_a_models_changed_entity_lights_up_its_evidence(tab, opened, cue_run):
    opened(cue_run, [{"text": f"see Ax\n\n{cue} Ax\n\n😀"} for cue in ("mr", "in")])
    assert texts(tab, "article .evidence") == []
    tab.click("article .changed")
    assert texts(tab, "article .evidence") == ["Ax"]
    assert "Evidence: Ax" in tab.text_content("#details")


def test_scores_paging_and_the_error_filter_at_500_documents(tab, opened, cue_run):
    rows = [{"id": f"d{n}", "text": "mr Ax", "entities": [[3, 5, "PER"]]} for n in range(500)]
    rows[321]["entities"] = [[3, 5, "LOC"]]
    opened(cue_run, rows)
    tab.click("#next")
    assert (tab.text_content("#position"), texts(tab, "article h2")[0]) == (
        "21 to 40 of 500",
        "d20",
    )
    tab.select_option("#filter", "label errors")
    assert (texts(tab, "article h2"), texts(tab, "article .wrong")) == (["d321"], ["Ax"])
    tables = {",".join(row.split("\t")) for row in tab.locator("#scores tr").all_inner_texts()}
    assert {"overall,99.8,99.8,99.8,500", ",LOC,PER,(boundary),(none)", "LOC,,1,,"} <= tables


def test_a_character_shows_its_lexicon_attention(tab, opened, chinese_run):
    opened(chinese_run, [{"text": "😀他在北京"}])
    why(tab, "京")
    assert texts(tab, "#details td")[:2] == ["北京", "1.00"]


def test_users_text_stays_text(tab, opened, english_run):
    markup = '</script><!-- <img src=x onerror="document.body.remove()"> $data &amp;'
    rows = [{"id": markup, "text": f"Irene Whitlock {markup}", "entities": [[0, 5, markup]]}]
    opened(english_run, rows)
    why(tab, "Irene")
    assert (texts(tab, "article p"), texts(tab, "article h2")) == ([rows[0]["text"]], [markup])
    assert markup in texts(tab, "td") and not tab.locator("img").count()
