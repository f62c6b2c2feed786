"""No command loses what it did not write."""

import sys
import tarfile

import pytest

import ner_reasoning
from ner_reasoning import Document
from ner_reasoning.commands.main import main
from ner_reasoning.inference.tagging.resumable import ResumableOutput
from ner_reasoning.inference.tagging.streaming import InputText
from tests.helpers import ARCHIVE, DEMO, EXPORT, cli, read_jsonl, write, write_jsonl

TEXTS = DEMO / "chinese" / "input.jsonl"
CORPUS = DEMO / "chinese" / "dev.jsonl"
GOLD = '{"text": "Li won.", "entities": [{"start": 0, "end": 2, "label": "PER"}]}\n'
COMMANDS = {
    "convert": [CORPUS],
    "tag": [EXPORT, TEXTS, "-o"],
    "label": [TEXTS, "--model", EXPORT, "-o"],
    "select": [EXPORT, TEXTS, "-o"],
    "report": [EXPORT, TEXTS, "-o"],
    "correct": [ARCHIVE, "RULES", "-o"],
    "predict": [ARCHIVE, TEXTS, "--output-file"],
    "evaluate": [ARCHIVE, CORPUS, "--output-file"],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_nothing_is_replaced_without_force(tmp_path, name):
    rules, output = write(tmp_path / "rules", "never\tPER\tMay"), write(tmp_path / "out", GOLD)
    arguments = [name, *(rules if a == "RULES" else a for a in COMMANDS[name]), output]
    refused = cli(*arguments)
    assert refused.status == 1 and "--force" in refused.err and output.read_text() == GOLD

    output.chmod(0o600)
    assert cli(*arguments, "--force").status == 0 and output.read_bytes() != GOLD.encode()
    assert "--force" in cli(*arguments).err
    assert output.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [output, rules]


@pytest.mark.parametrize("name", ["tag", "label", "select", "redact"])
@pytest.mark.parametrize("given", [".", "*.jsonl"])
def test_not_even_force_replaces_a_file_of_an_input_folder(tmp_path, name, given):
    texts = [write(tmp_path / f"{stem}.jsonl", GOLD) for stem in "ab"]
    model = ["--model", EXPORT] if name == "label" else [EXPORT]
    outcome = cli(name, *model, tmp_path / given, "-o", texts[0], "--force")
    assert "also an input" in outcome.err and texts[0].read_text() == GOLD


def test_round_two_does_not_replace_the_gold_of_round_one(tmp_path):
    tasks, corrected = write(tmp_path / "tasks.jsonl", GOLD), tmp_path / "corrected.jsonl"
    ner_reasoning.convert(tasks, corrected)
    write(tasks, GOLD.replace("Li", "Wu"))
    with pytest.raises(ner_reasoning.DataError, match="--force"):
        ner_reasoning.convert(tasks, corrected)
    assert read_jsonl(corrected)[0]["text"] == "Li won."
    ner_reasoning.convert(tasks, corrected, force=True)
    assert read_jsonl(corrected)[0]["text"] == "Wu won."


@pytest.mark.parametrize("name", ["tag", "label", "select", "report", "convert"])
def test_a_name_of_another_format_is_refused(tmp_path, name):
    outcome = cli(name, *COMMANDS[name], tmp_path / "out.docx")
    assert "no .docx file" in outcome.err and not list(tmp_path.iterdir())


def test_a_folder_is_tagged_without_the_output_that_is_being_written(tmp_path, monkeypatch):
    write(tmp_path / "a.txt", "周海涛在北京工作。")
    output = tmp_path / "out.jsonl"
    assert cli("tag", EXPORT, tmp_path, "-o", output).status == 0
    assert len(read_jsonl(output)) == 1
    with open(output, "a", encoding="utf-8") as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert main(["tag", str(EXPORT), str(tmp_path)]) == 0
        assert main(["tag", str(EXPORT), str(output)]) == 1
    assert len(read_jsonl(output)) == 2


def test_a_resumed_run_keeps_only_the_rows_whose_input_is_the_same(tmp_path):
    def run(columns, mark):
        lines = (InputText("a.csv", Document("Li"), kept=kept) for kept in columns)
        output = ResumableOutput(tmp_path / "out", "key")
        return output.write(lines, lambda rest: (line.result({"run": mark}) for line in rest))

    killed = run([{"by": "Wu"}, {"by": "Wu", "salary": 1}, {}], 1)
    next(killed), next(killed), killed.close()
    list(run([{"by": "Wu"}, {"by": "Wu"}], 2))
    assert read_jsonl(tmp_path / "out") == [{"run": 1, "by": "Wu"}, {"run": 2, "by": "Wu"}]


def test_an_output_that_is_edited_during_the_run_is_kept(tmp_path):
    output = ResumableOutput(tmp_path / "out", "key")
    running = output.write(
        iter([InputText("a", Document(""))]), lambda lines: (ln.result({}) for ln in lines)
    )
    next(running)
    write(tmp_path / "out", GOLD)
    with pytest.raises(ner_reasoning.DataError, match="changed during this run"):
        next(running)
    assert (tmp_path / "out").read_text() == GOLD


def test_predict_fails_after_a_failed_line_and_still_writes_the_rest(tmp_path):
    path, output = write_jsonl(tmp_path / "in", [{"text": "北京"}, {"id": 2}]), tmp_path / "out"
    outcome = cli("predict", ARCHIVE, path, "--output-file", output)
    assert outcome.status == 1 and f"1 failed line; the first: {path}, line 2" in outcome.err
    assert ["error" in row for row in read_jsonl(output)] == [False, True]


def test_a_corrected_archive_does_not_name_an_owner(tmp_path):
    ner_reasoning.correct(ARCHIVE, [("never", "PER", "May")], tmp_path / "copy.tar.gz")
    with tarfile.open(ARCHIVE) as original, tarfile.open(tmp_path / "copy.tar.gz") as copy:
        assert all(member.uname for member in original)
        assert {(member.uname, member.gname, member.uid) for member in copy} == {("", "", 0)}


def test_a_second_list_does_not_silently_take_the_place_of_the_first(tmp_path):
    with pytest.raises(SystemExit):
        cli("convert", CORPUS, tmp_path / "out", "--labels", "PER", "--labels", "ORG")
    assert not (tmp_path / "out").exists()


def test_a_score_against_a_models_labels_is_called_agreement(tmp_path):
    cli("tag", EXPORT, CORPUS, "-o", tagged := tmp_path / "tagged.jsonl")
    assert "agreement and not accuracy" in cli("score", tagged, tagged).out
    assert "agreement" not in cli("score", CORPUS, tagged).out
