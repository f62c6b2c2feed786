"""How soon `review` shows a decision, in Chromium, with a folder of invented letters."""

import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from faker import Faker
from playwright.sync_api import sync_playwright

# This selects a mention, presses a key, and waits for the frame that shows the decision.
_DECIDE = """async ([number, key]) => {
    inTurn(() => goTo(documents[number].mentions.find(({ state }) => state === "hidden")));
    await turns;
    const start = performance.now();
    const press = { key, shiftKey: key === "K", bubbles: true };
    document.body.dispatchEvent(new KeyboardEvent("keydown", press));
    await turns;
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def _write_letters(folder: Path, files: int) -> None:
    fake = Faker()
    fake.seed_instance(13)
    people, firms = [fake.name() for _ in range(2000)], [fake.company() for _ in range(500)]
    for number in range(files):
        pairs = zip(fake.random_choices(people, 20), fake.random_choices(firms, 20), strict=True)
        text = "\n".join(f"We wrote to {person} of {firm} in May." for person, firm in pairs)
        (folder / f"{number:03}.txt").write_text(text, encoding="utf-8")


def run(files: int = 500, decisions: int = 20) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        (letters := Path(folder, "letters")).mkdir()
        _write_letters(letters, files)
        command = ["ner-reasoning", "review", "base-en", str(letters), "-o", f"{folder}/out"]
        with subprocess.Popen([*command, "--no-browser"], stderr=subprocess.PIPE) as server:
            assert server.stderr
            try:
                path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
                page = driver.chromium.launch(executable_path=path).new_page()
                page.goto(server.stderr.readline().decode().split()[-1])
                page.evaluate("turns")
                print(page.evaluate("documents.flatMap((doc) => doc.mentions).length"), "marks")
                for first, (key, what) in enumerate([("k", "everywhere"), ("K", "only here")]):
                    numbers = range(first * decisions, (first + 1) * decisions)
                    times = [page.evaluate(_DECIDE, [number, key]) for number in numbers]
                    median = statistics.median(times)
                    print(f"keep {what}: median {median:.0f} ms, max {max(times):.0f} ms")
            finally:
                server.terminate()
