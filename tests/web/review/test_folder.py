"""`review`, from a folder to its copies, in a browser."""

import json
import stat
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

import ner_reasoning
from tests.files.pages import lines, needs_readers, pdf, poppler_text
from tests.helpers import cli, command, read_jsonl, write
from tests.web.report.browsing import PHONE, small_controls, texts
from tests.web.serving.test_server import Server

NOTE = "😀 <img src=x> Mira Voskell wrote to Dov Lund about the zebra plan. Ms Voskell signed."


@pytest.fixture
def matter(tmp_path):
    folder = tmp_path / "matter"
    folder.mkdir()
    write(folder / "a <b>.txt", NOTE)
    page = lines("Mira Voskell liked the zebra.") + lines("the stamp", y=20)
    (folder / "b.pdf").write_bytes(pdf(page + lines("the seal", x=120, y=95)))
    return folder


@contextmanager
def reviewing(matter):
    arguments = command("review", "base-en", matter, "-o", matter.parent / "out", "--no-browser")
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.kill()


def settle(tab):
    """Waits until the page has done all that it was asked, or asks something itself."""
    tab.evaluate("""() => Promise.race([
        turns, new Promise((done) => setInterval(() => byId("dialog").open && done(), 50)),
    ])""")
    tab.wait_for_function("() => !view.pending || byId('dialog').open")


def keys(tab, *names):
    for name in names:
        tab.keyboard.press(name)
        settle(tab)


def find(tab, words):
    tab.keyboard.press("/")
    tab.keyboard.type(words)
    tab.keyboard.press("Enter")


def answer_dialog(tab, words=""):
    tab.wait_for_selector("#dialog[open]")
    shown = tab.text_content("#dialog")
    tab.keyboard.type(words)
    keys(tab, "Enter")
    return shown


def copies_in(folder):
    first, second = sorted(folder.iterdir())
    return first.read_text(encoding="utf-8"), poppler_text(second.read_bytes())


@needs_readers
def test_by_keyboard_through_a_kill_to_the_copies_that_redact_gives(tab, matter, tmp_path):
    with reviewing(matter) as address:
        tab.goto(address)
        keys(tab, "2")
        find(tab, "zebra")
        answer_dialog(tab, "ID")
        find(tab, "Dov")
        keys(tab, "k")
        find(tab, "Mira")
        keys(tab, "ArrowRight", "Shift+K", "u", "s", "c")
        assert tab.text_content("#title") == "b.pdf"
        tab.wait_for_selector(".page img")
        keys(tab, "b")
        while tab.evaluate("selected.box[2]") > 0.46:
            tab.keyboard.press("ArrowUp")
        keys(tab, *["Shift+ArrowDown"] * 25, "Enter")
        assert tab.locator(".page .box").count() == 1

    plan = tmp_path / "out.plan.jsonl"
    write(matter / "c.txt", "Dov Lund fed the zebra.")
    with reviewing(matter) as address:
        tab.goto(address)
        assert "1 document is new or has changed" in answer_dialog(tab)
        assert tab.text_content("#progress") == "1 of 3 documents checked"
        for button in ("#teach", "#write"):
            tab.press(button, "Enter")
            assert "2 documents have not been checked" in answer_dialog(tab)

    assert (tmp_path / "out/0003.txt").read_text() == "Dov Lund fed the [ID 1]."
    ner_reasoning.redact("base-en", matter, tmp_path / "again", plan=plan)
    for folder in ("out", "again"):
        (tmp_path / folder / "0003.txt").unlink()
        assert copies_in(tmp_path / folder) == (
            "😀 <img src=x> [PER 1] wrote to Dov Lund about the [ID 1] plan. Ms [PER 2] signed.",
            "[PER 1] liked the [ID 1]. the stamp",
        )
    assert [row["text"] for row in read_jsonl(tmp_path / "out.gold.jsonl")] == [NOTE]
    private = [file for file in tmp_path.glob("out.*") if file.stat().st_size]
    assert len(private) == 5 and {stat.S_IMODE(file.stat().st_mode) for file in private} == {0o600}


@needs_readers
def test_by_pointer_on_a_phone_and_closed_to_all_but_its_own_page(tab, matter, tmp_path):
    tab.set_viewport_size(PHONE)

    def click(selector):
        tab.locator(selector).first.click()
        settle(tab)

    with reviewing(matter) as address:
        server, token = Server(None, urlsplit(address).port), urlsplit(address).fragment
        own = {"Authorization": f"Bearer {token}"}
        for path in ("/view", "/layout", "/picture", "/write", "/teach"):
            assert server(path, {})[0] == 401
        assert server("/view", {}, **own, Origin="https://other.test")[0] == 403
        assert server("/view", {}, **own, Host="other.test")[0] == 403
        assert "Voskell" in json.dumps(server("/view", {}, **own))
        assert "Voskell" not in tab.goto(address).text()

        click("[data-tab=files]")
        click(".row:has-text('a <b>.txt')")
        assert not tab.locator("img").count() and tab.text_content("#title") == "a <b>.txt"
        words = tab.locator(".text span:has-text('zebra')").first
        words.evaluate("""({firstChild: node}) => {
            const at = node.data.indexOf("ebr");
            getSelection().setBaseAndExtent(node, at, node, at + 3);
        }""")
        tab.click("#panel:has(h3:text('zebra')) button:has-text('Hide everywhere')")
        click("#dialog button:has-text('(ORG)')")
        click(".text .mark:text-is('[PER 2]')")
        assert texts(tab, ".mark.selected") == ["Dov Lund"] and small_controls(tab) == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        tab.click("#actions button:has-text('Merge')")
        click("#dialog button:text('Mira Voskell')")

        tab.reload()
        click("[data-tab=files]")
        click(".row:has-text('b.pdf')")
        tab.wait_for_selector(".page img")
        page = tab.locator(".page").bounding_box()
        tab.mouse.move(page["x"] + 5, page["y"] + 0.8 * page["height"])
        tab.mouse.down()
        tab.mouse.move(page["x"] + 150, page["y"] + 0.95 * page["height"])
        tab.mouse.up()
        for question in ("The copies", "Replace it?"):
            tab.click("#write")
            assert question in answer_dialog(tab)
    assert copies_in(tmp_path / "out") == (
        "😀 <img src=x> [PER 1] wrote to [PER 1] about the [ORG 1] plan. Ms [PER 1] signed.",
        "[PER 1] liked the [ORG 1]. the seal",
    )


def test_the_private_files_never_land_among_the_inputs(matter):
    assert "outside the inputs" in cli("review", "base-en", matter, "-o", matter / "out").err
