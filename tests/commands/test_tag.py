import gzip
import json
import os
import resource
import signal
import subprocess
import threading
import time

import pytest
from filelock import FileLock

from ner_reasoning import load
from ner_reasoning.inference.decoding import budget
from tests.helpers import (
    ARCHIVE,
    EXPORT,
    cli,
    command,
    demo_texts,
    read_jsonl,
    spans_in,
    write,
    write_jsonl,
)


def corpus(path, size):
    texts = demo_texts("chinese")
    return write_jsonl(path, [{"id": n, "text": texts[n % len(texts)]} for n in range(size)])


def assert_complete(rows, size):
    tagger = load(EXPORT)
    expected = [[tuple(span) for span in tagger(text).spans()] for text in demo_texts("chinese")]
    assert [row["id"] for row in rows] == list(range(size))
    assert spans_in(rows) == [expected[n % len(expected)] for n in range(size)]


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("model", [EXPORT, ARCHIVE], ids=["export", "archive"])
def test_rows_keep_their_order(tmp_path, monkeypatch, model, workers):
    monkeypatch.setattr(budget, "_BATCH_BYTES", 1000)
    source, target = corpus(tmp_path / "in.jsonl", 100), tmp_path / "out.jsonl"
    outcome = cli("tag", model, source, "-o", target, "--workers", workers)
    assert_complete(read_jsonl(target), 100)
    entities = sum(len(row["entities"]) for row in read_jsonl(target))
    assert (outcome.status, outcome.err) == (
        0,
        f"100 documents, {entities:,} entities, 0 failed lines\n",
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_gzip_text_files_and_folders_with_failures(tmp_path):
    packed = write(tmp_path / "a.jsonl.gz", gzip.compress(b'{"text": "a"}\nnonsense\n'))
    write(tmp_path / "news/b.txt", "One\r\ntwo")
    write(tmp_path / "news/deep/c.txt", b"\xff")
    target = tmp_path / "out.jsonl.gz"

    outcome = cli("tag", EXPORT, packed, tmp_path / "news", "-o", target)

    rows = list(map(json.loads, gzip.decompress(target.read_bytes()).splitlines()))
    assert [row.get("text") for row in rows] == ["a", None, "One\r\ntwo", None]
    assert rows[1]["error"].startswith(f"{packed}, line 2: not valid JSON")
    assert rows[2]["id"].endswith("b.txt") and "c.txt: these bytes" in rows[3]["error"]
    assert outcome.status == 1 and "2 failed lines" in outcome.err
    assert "also an input" in cli("tag", EXPORT, target, "-o", target).err


def test_killed_and_started_again_it_goes_on(tmp_path):
    source, target = corpus(tmp_path / "in.jsonl", 1500), tmp_path / "out.jsonl"
    arguments = ("tag", EXPORT, "-", "-o", target, "--workers", 2)
    with subprocess.Popen(command(*arguments), stdin=subprocess.PIPE) as process:
        process.stdin.write(source.read_bytes())  # and the stream stays open, so it cannot finish
        process.stdin.flush()
        deadline = time.monotonic() + 120
        while not any(path.stat().st_size > 9000 for path in tmp_path.glob("*.partial")):
            assert time.monotonic() < deadline and process.poll() is None
            time.sleep(0.1)
        process.kill()
    # A mark in the first row shows that it is kept; the last row is torn.
    (partial,) = tmp_path.glob("*.partial")
    partial.write_bytes(partial.read_bytes().replace(b"{", b'{"kept": 1, ', 1)[:-7])

    cli("tag", EXPORT, source, "-o", target)

    assert_complete(read_jsonl(target), 1500)
    assert read_jsonl(target)[0]["kept"] == 1


def test_a_lock_that_is_about_to_be_freed_is_waited_for(tmp_path):
    source, target = corpus(tmp_path / "in.jsonl", 3), tmp_path / "out.jsonl"
    is_held = threading.Event()

    def hold():
        with FileLock(f"{target}.lock"):
            is_held.set()
            time.sleep(1)

    threading.Thread(target=hold).start()
    is_held.wait()

    cli("tag", EXPORT, source, "-o", target)

    assert_complete(read_jsonl(target), 3)


def test_a_full_disk_is_reported_and_a_changed_input_is_tagged_anew(tmp_path):
    source, target = corpus(tmp_path / "in.jsonl", 2000), tmp_path / "out.jsonl"
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        outcome = cli("tag", EXPORT, source, "-o", target, "--workers", 1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert outcome.status == 1 and not target.exists()
    assert f"{target}: cannot be written: {os.strerror(27)}" in outcome.err

    write(source, corpus(source, 20).read_bytes() + b'{"id": 20, "text": ""}\n')
    assert cli("tag", EXPORT, source, "-o", target).status == 0
    *kept, changed = read_jsonl(target)
    assert_complete(kept, 20)
    assert changed == {"id": 20, "text": "", "entities": [], "model_labelled": "ner-reasoning"}
