"""The server's page, on a real server."""

import json
from contextlib import closing

import pytest

from tests.helpers import EXPORT, demo_texts
from tests.web.report.browsing import PHONE, focused, small_controls, texts
from tests.web.review.proxy import Proxy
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
    tab.evaluate("turns")
    return tab.text_content("#failure")


def find(tab):
    tab.click("#find")
    return answer(tab)


def copied(tab):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.click("#copy")
    answer(tab)
    return tab.evaluate("navigator.clipboard.readText()")


def test_what_is_shown_is_what_is_copied_at_any_threshold_and_decisions_hold(tab, proxy, server):
    tab.set_viewport_size(PHONE)
    assert find(tab) == "" and not tab.locator("img").count()
    assert tab.text_content(".text") == copied(tab) == server("/redact", {"text": TEXT})[1]["text"]
    own = float(tab.text_content("#threshold-value"))
    assert 10 ** float(tab.input_value("#threshold")) == pytest.approx(own, rel=0.07)
    results = []
    for position, threshold in (("-3", 0.001), ("-0.05", 0.89)):
        tab.fill("#threshold", position)
        assert answer(tab) == ""
        results.append(server(f"/redact?threshold={threshold}", {"text": TEXT})[1]["text"])
        assert tab.text_content(".text") == copied(tab) == results[-1]
    assert results[0] != results[1] and "欧阳峰" not in results[1]

    tab.locator(".text .mark.hidden").last.click()
    tab.click("#actions button:has-text('Keep only here')")
    tab.click("#reset")
    assert answer(tab) == "" and copied(tab).count("欧阳峰") == 1
    tab.click("#undo")
    assert "欧阳峰" not in copied(tab)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert small_controls(tab) == [] and "#" not in tab.url
    tab.click("#help")
    assert "PERperson" in tab.text_content("#labels")


def test_a_long_text_goes_in_parts_and_can_be_cancelled_and_an_empty_one_has_no_copy(tab, proxy):
    tab.fill("#text", " ")
    assert "Paste some text" in find(tab) and tab.is_hidden("#copy")
    filler = "😀" + "." * 19_000 + "\n\n"
    tab.fill("#text", f"{filler}{filler}欧阳峰到了。")
    proxy.is_open.clear()
    with tab.expect_request("**/plan") as first:
        tab.click("#find")
    assert len(first.value.post_data_json["text"]) == len(filler) and tab.is_visible("#done")
    with tab.expect_event("requestfailed"):
        tab.click("#cancel")
    proxy.is_open.set()
    assert answer(tab) == "" and tab.is_hidden("#copy")
    assert find(tab) == ""
    tab.locator(".text .mark.hidden").last.click()
    assert texts(tab, ".mark.selected") == ["欧阳峰"]


def test_a_plan_or_an_action_that_the_page_would_not_send_is_refused(server):
    plan = server("/plan", {"text": TEXT})[1]["plan"]
    outside = {"kind": "keep here", "end": 10**6}
    for body in (
        {"plan": []},
        {"plan": plan, "actions": [3]},
        {"plan": plan, "actions": [outside]},
    ):
        assert server("/view", {"text": TEXT, **body})[0] == 422


def test_a_proxys_errors_and_a_hung_server_are_told_in_words_and_can_be_tried_again(tab, proxy):
    for status, words in [(502, "proxy could not get"), (413, "too long"), (403, "sign in")]:
        proxy.error = status
        assert words in find(tab)

    proxy.error = None
    proxy.is_open.clear()
    tab.clock.install()
    with tab.expect_request("**/plan"):
        tab.click("#find")
    tab.clock.fast_forward(31_000)
    assert "no answer in 30 seconds" in answer(tab)
    proxy.is_open.set()
    assert find(tab) == "" and tab.is_visible("#copy")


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
        assert find(tab) == "" and tab.is_visible("#copy")
