"""The page in headless Chromium, driven by a script that the test appends to it."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.helpers import cli, write, write_jsonl

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="needs Chromium")

HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const choose = (name) => {
  byId("filter").value = name;
  byId("filter").dispatchEvent(new Event("change"));
};
"""


def rendered(page, tmp_path):
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    arguments = [CHROMIUM, *flags, "--dump-dom", page.as_uri()]
    return subprocess.run(arguments, capture_output=True, check=True, timeout=120).stdout.decode()


def evaluate(tmp_path, run, rows, script):
    """What `script` returns on the report of `rows`. The page's own policy would forbid it."""
    page = tmp_path / "report.html"
    assert (
        cli("report", run.archive, write_jsonl(tmp_path / "in.jsonl", rows), "-o", page).status == 0
    )
    unguarded = re.sub("<meta http-equiv[^>]*>", "", page.read_text(encoding="utf-8"))
    driver = f"<script>{HELPERS} document.title = JSON.stringify((() => {{{script}}})());</script>"
    dom = rendered(write(tmp_path / "driven.html", unguarded + driver), tmp_path)
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom, re.S)[1]))


def test_selecting_a_changed_entity_lights_up_its_evidence(tmp_path, cue_run):
    rows = [{"text": f"see Ax\n\n{cue} Ax\n\n😀"} for cue in ("mr", "in")]
    script = """
      const [changed] = all("article .changed");
      const before = texts("article .evidence");
      changed.click();
      const [lit] = all("article .evidence");
      return [before, lit.previousSibling.textContent.length, lit.textContent,
              lit.dataset.label === changed.dataset.label, byId("details").textContent];
    """
    *seen, details = evaluate(tmp_path, cue_run, rows, script)
    assert seen == [[], len("\n\nmr "), "Ax", True]
    assert "The first pass" in details and "Evidence: Ax" in details


def test_scores_paging_and_the_error_filter_at_500_documents(tmp_path, cue_run):
    rows = [{"id": f"d{n}", "text": "mr Ax", "entities": [[3, 5, "PER"]]} for n in range(500)]
    rows[321]["entities"] = [[3, 5, "LOC"]]
    script = """
      byId("next").click();
      const paged = [byId("position").textContent, texts("article h2")[0]];
      choose("label errors");
      return [paged, texts("article h2"), texts("article .wrong"),
              all("#scores tr").map((row) => [...row.cells].map((c) => c.textContent).join())];
    """
    paged, ids, wrong, tables = evaluate(tmp_path, cue_run, rows, script)
    assert (paged, ids, wrong) == (["21 to 40 of 500", "d20"], ["d321"], ["Ax"])
    assert {"overall,99.8,99.8,99.8,500", ",LOC,PER,(boundary),(none)", "LOC,,1,,"} <= set(tables)


def test_a_character_shows_its_lexicon_attention(tmp_path, chinese_run):
    script = """
      all("article span").find((node) => node.textContent === "京").click();
      return texts("#details td").slice(0, 2);
    """
    assert evaluate(tmp_path, chinese_run, [{"text": "😀他在北京"}], script) == ["北京", "1.00"]


def test_users_text_stays_text(tmp_path, english_run):
    markup = '</script><!-- <img src=x onerror="document.body.remove()"> $data &amp;'
    rows = [{"id": markup, "text": f"Irene Whitlock {markup}", "entities": [[0, 5, markup]]}]
    script = 'return [all("img").length, texts("article p"), texts("article h2"), texts("td")[0]];'
    assert evaluate(tmp_path, english_run, rows, script) == [0, [rows[0]["text"]], [markup], markup]
    # Under its own policy, the page's script runs too.
    assert "<article>" in rendered(tmp_path / "report.html", tmp_path)
