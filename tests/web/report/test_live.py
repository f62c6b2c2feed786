"""The server's page, on a real server."""

import json
from contextlib import closing

import pytest

from ner_reasoning import load
from tests.helpers import EXPORT, demo_texts
from tests.web.report.browsing import PHONE, focused, small_controls, tab_stops, texts, why
from tests.web.report.proxy import Proxy
from tests.web.serving.test_server import serving

TEXT = "<img src=x>😀" + demo_texts("chinese")[0] + "欧阳峰到了。欧阳峰走了。"
FORCED = {"known_names": {"欧阳峰": "PER", "徒步": "LOC"}, "force_known_names": True}


@pytest.fixture(scope="module")
def server():
    with serving(EXPORT, "--workers", 1, "--predictor-args", json.dumps(FORCED)) as running:
        yield running


@pytest.fixture
def proxy(server, tab):
    with closing(Proxy(server.port)) as running:
        tab.goto(running.url)
        tab.fill("#text", TEXT)
        yield running


def answer(tab):
    """Waits for the whole answer or a failure, and gives the failure's words."""
    tab.wait_for_selector("#copy:visible, #failure:visible")
    return tab.text_content("#failure")


def find(tab):
    tab.click("#tag")
    return answer(tab)


def marks(**settings):
    entities = load(EXPORT, **FORCED, **settings)(TEXT).entities
    return sorted(f"{entity.text}: {entity.label}" for entity in entities)


def shown_marks(tab):
    return sorted(
        stop for stop in tab_stops(tab) if "withdrawn" not in stop and "removed" not in stop
    )


def test_it_shows_forced_names_and_an_entitys_mentions_together_on_a_phone(tab, proxy):
    tab.set_viewport_size(PHONE)
    assert find(tab) == "" and shown_marks(tab) == marks()
    assert tab.text_content("article") == TEXT and not tab.locator("img").count()
    assert "by a correction" in why(tab, "徒步: LOC")
    tab.click("#close")
    tab.click("#entities button:has-text('宋玉梅 PER, 2 mentions')")
    for kind in ("selected", "together"):
        assert "".join(texts(tab, f"span.{kind}")) == "宋玉梅"
    assert "The same entity脚上的水泡折磨了宋玉梅一路。 (PER)" in tab.text_content("#details")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert small_controls(tab) == [] and "宋" not in tab.evaluate("decodeURI(location.href)")


def test_the_slider_sets_the_threshold_of_the_marks_and_of_the_copied_text(tab, proxy, server):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    find(tab)
    results = []
    for threshold in (0.02, 0.99):
        tab.fill("#threshold", str(threshold))
        assert answer(tab) == "" and shown_marks(tab) == marks(threshold=threshold)
        tab.click("#copy")
        tab.wait_for_selector("#copied:text('Copied.')")
        results.append(tab.evaluate("navigator.clipboard.readText()"))
        assert results[-1] == server(f"/redact?threshold={threshold}", {"text": TEXT})[1]["text"]
    assert results[0] != results[1] and "欧阳峰" not in results[1]
    tab.click("#reset")
    assert answer(tab) == "" and shown_marks(tab) == marks()
    tab.go_back()
    tab.wait_for_selector("#threshold-value:text('0.99')")
    assert answer(tab) == "" and tab.text_content("#redacted") == results[1]


def test_an_edit_removes_the_result_and_a_late_answer_is_dropped(tab, proxy):
    find(tab)
    why(tab, "欧阳峰: PER")
    tab.press("#text", "Escape")
    assert focused(tab) == "Text"
    tab.press("#text", "x")
    assert texts(tab, "article, h3") == [] and tab.is_hidden("#copy")

    proxy.is_open.clear()
    tab.click("#tag")
    with tab.expect_event("requestfailed"):
        tab.fill("#text", "北京")
    proxy.is_open.set()
    assert "has changed" in tab.text_content("#status") and texts(tab, "article, #failure") == [""]
    assert find(tab) == "" and tab.text_content("article") == "北京"


def test_a_proxys_errors_and_a_hung_server_are_told_in_words_and_can_be_tried_again(tab, proxy):
    for status, words in [(502, "proxy could not get"), (413, "too long"), (403, "sign in")]:
        proxy.error = status
        assert words in find(tab) and tab.text_content("#tag") == "Try again"
    colours = "nodes => new Set(nodes.map((node) => getComputedStyle(node).color)).size"
    assert tab.eval_on_selector_all("#status, #failure", colours) == 2

    proxy.error = None
    proxy.is_open.clear()
    tab.clock.install()
    tab.click("#tag")
    tab.clock.fast_forward(6000)
    assert tab.text_content("#status") == "No answer yet. This page waits 30 seconds for one."
    tab.clock.fast_forward(25_000)
    assert "no answer in 30 seconds" in answer(tab)
    proxy.is_open.set()
    assert find(tab) == "" and tab.text_content("article") == TEXT


def test_a_server_that_stops_and_comes_back_with_a_token(tab):
    with serving(EXPORT, "--workers", 1) as first:
        tab.goto(f"http://127.0.0.1:{first.port}/")
    tab.fill("#text", TEXT)
    assert "cannot be reached" in find(tab) and tab.is_hidden("#token")
    token = "pässwörd密码à"
    with serving(EXPORT, "--workers", 1, "--token", token, port=first.port):
        assert "needs its token" in find(tab) and focused(tab) == "token"
        tab.fill("#token", "pässwörd")
        assert "refused that token" in find(tab)
        tab.fill("#token", token)
        assert find(tab) == "" and tab.text_content("article") == TEXT
