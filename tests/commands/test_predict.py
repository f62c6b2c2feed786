import os
import subprocess
import sys

from tests.helpers import ROOT, cli, demo_texts, read_jsonl, write, write_jsonl

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# One process runs both commands, since it takes ten seconds to start. An output has its name.
EACH_MODULE = """
import contextlib, os, runpy, sys
archive, path, *outputs = sys.argv[1:]
for output in outputs:
    sys.argv[1:] = ["predict", archive, path, "--output-file", output]
    with contextlib.suppress(SystemExit):
        runpy.run_module(os.path.basename(output), run_name="__main__")
"""


def test_invalid_bytes_spoil_only_their_line(tmp_path, english_run):
    good = b'{"text": "Irene Whitlock has been elected"}\r\n'
    path = write(tmp_path / "in.jsonl", b"\xef\xbb\xbf" + good + b'\r\n{"text": "\xff"}\r\n' + good)
    outcome = cli("predict", english_run.archive, path, "--output-file", tmp_path / "out")
    first, error, last = read_jsonl(tmp_path / "out")
    assert outcome.status == 1 and outcome.out.count("prediction: ") == 3
    assert first["entities"][0]["text"] == last["entities"][0]["text"] == "Irene Whitlock"
    assert error == {"id": None, "error": f"{path}, line 3: these bytes are not UTF-8 text"}


def test_both_commands_agree_under_an_ascii_locale(tmp_path, chinese_run, chinese_tagger):
    text = demo_texts("chinese", "dev")[0]
    path = write_jsonl(tmp_path / "in.jsonl", [{"text": text}, [], {"text": ""}])
    outputs = [tmp_path / "allennlp", tmp_path / "ner_reasoning_launcher"]
    command = [sys.executable, "-c", EACH_MODULE, chinese_run.archive, path, *outputs]
    subprocess.run(command, check=True, cwd=ROOT, env={**os.environ, **ASCII_LOCALE})
    for output in outputs:
        row, error, empty = read_jsonl(output)
        expected = [entity.text for entity in chinese_tagger(text).entities]
        assert [entity["text"] for entity in row["entities"]] == expected != []
        assert "expected a JSON object" in error["error"] and empty["entities"] == []
    assert text in output.read_text(encoding="utf-8")


def test_a_corpus_is_predicted_through_the_dataset_reader(tmp_path, english_run):
    path = write(tmp_path / "a.txt", "Irene O\nWhitlock O\nhas B-LOC\nbeen O\n")
    cli(
        "predict",
        english_run.archive,
        path,
        "--use-dataset-reader",
        "--output-file",
        tmp_path / "o",
    )
    assert [e["text"] for e in read_jsonl(tmp_path / "o")[0]["entities"]] == ["Irene Whitlock"]


def test_the_dataset_reader_gives_a_blank_document_its_row(tmp_path, english_run):
    texts, output = ["", "Irene Whitlock won.", " \n", "Li won."], tmp_path / "o.jsonl"
    path = write_jsonl(tmp_path / "in.jsonl", [{"text": text, "entities": []} for text in texts])
    cli("predict", english_run.archive, path, "--use-dataset-reader", "--output-file", output)
    assert [row["text"] for row in read_jsonl(output)] == texts
    assert cli("score", path, output).status == 0
