import shutil
import stat

import pytest

import ner_reasoning
from ner_reasoning.files.office.text import OfficeText
from ner_reasoning.redaction import outputs
from ner_reasoning.redaction.key import restore
from ner_reasoning.text.splitting import Splitter
from tests.files.test_word import RICH
from tests.helpers import EXPORT, cli, demo_texts, read_jsonl, write, write_jsonl
from tests.redaction.helpers import labelled
from tests.word_files import opened

LETTER = "Dear Mira Voskell,\r\n\r\n[PER 1] is not you, VOSKELL. Call +44 20 7946 0958.\r\n"
NAMES = {"PER": ["Mira Voskell"]}


@pytest.fixture
def case(tmp_path, monkeypatch):
    """A folder of files that are named after their people, and a labelled file for them."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "Voskell"
    write(folder / "b Voskell.txt", LETTER)
    shutil.copy(RICH, folder / "a Voskell.docx")
    rows = [labelled(text, **NAMES).to_json() for text in (opened(RICH).text, LETTER)]
    write_jsonl(tmp_path / "checked.jsonl", rows)
    return tmp_path


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_folder_comes_back_numbered_and_its_key_restores_it(case):
    outcome = cli("redact", "checked.jsonl", "Voskell", "-o", "out", "--key", "key.jsonl")
    assert outcome.status == 0
    assert "2 documents redacted, 0 refused; 10 mentions hidden: PER 7," in outcome.err
    assert "pictures were kept unread: 1, in document 1" in outcome.err
    assert "A person must still check" in outcome.err
    assert listing(case / "out") == ["0001.docx", "0002.txt"]
    texts = [opened(case / "out/0001.docx").text, (case / "out/0002.txt").read_bytes().decode()]
    assert texts[1] == "Dear [PER 2],\r\n\r\n[PER 1] is not you, [PER 2]. Call [PHONE 1].\r\n"

    key = read_jsonl(case / "key.jsonl")
    assert stat.S_IMODE((case / "key.jsonl").stat().st_mode) == 0o600
    assert [row["source"] for row in key] == ["Voskell/a Voskell.docx", "Voskell/b Voskell.txt"]
    shown = opened(RICH).text
    assert list(map(restore, texts, key)) == [shown, LETTER]
    with pytest.raises(ner_reasoning.DataError, match="for another text"):
        restore(texts[0], key[1])


def test_no_name_is_in_the_rows_or_on_screen_and_nothing_else_is_kept(case):
    write(case / "Voskell/.Voskell.txt", "skipped")
    write(case / "Voskell/c Voskell.docx", "Voskell")
    write(case / "Voskell/d Voskell.csv", "Voskell,Mira\n1,2\n")
    write(case / "Voskell/e Voskell.txt", "Voskell, in a text that nobody labelled")
    rows = [{"id": "Voskell", "text": LETTER, "author": "Voskell"}, {"Voskell": ["Voskell"]}]
    write_jsonl(case / "Voskell/f Voskell.jsonl", rows)
    outcome = cli("redact", "checked.jsonl", "Voskell", "-o", "out.jsonl")
    everything = outcome.out + outcome.err + (case / "out.jsonl").read_text()
    assert [n for n in ("voskell", "fennimore", "quillon") if n in everything.lower()] == []
    assert outcome.status == 1
    assert "document 3 is refused: it is damaged" in outcome.err
    assert "document 5 is refused: the labelled file has no document with this text" in outcome.err
    assert [(row.pop("id"), *row) for row in read_jsonl(case / "out.jsonl")] == list(
        enumerate(["text", "text", "error", "error", "error", "text", "error"], start=1)
    )
    assert listing(case) == ["Voskell", "checked.jsonl", "out.jsonl"]


def test_a_file_that_still_holds_a_name_is_not_kept(case, monkeypatch):
    write_all = OfficeText.replace
    monkeypatch.setattr(OfficeText, "replace", lambda read, found: write_all(read, found[1:]))
    summary = ner_reasoning.redact("checked.jsonl", "Voskell", "out")
    assert list(summary.refused) == [1]
    assert listing(case / "out") == ["0002.txt"]


def test_an_interrupted_run_leaves_nothing(case, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(outputs, "write_checked", interrupt)
    inputs = ["Voskell/b Voskell.txt", "Voskell/a Voskell.docx"]
    assert cli("redact", "checked.jsonl", *inputs, "-o", "out", "--key", "key.jsonl").status == 130
    assert listing(case) == ["Voskell", "checked.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "Voskell", "--force"], "a folder of its own"),
        (["-o", "checked.jsonl", "--force"], "also an input"),
        (["-o", "out", "--key", "out/key.jsonl"], "not in OUT"),
        (["-o", "one.txt"], "several documents"),
        (["-o", "out.pdf"], "OUT must end in"),
        (["-o", "out", "--labels", "PERSON"], "but the labels here are"),
        (["-o", "out", "--threshold", "0.1"], "a labelled file takes only"),
    ],
)
def test_mistakes_are_refused_and_nothing_is_written(case, arguments, message):
    outcome = cli("redact", "checked.jsonl", "Voskell", *arguments)
    assert (outcome.status, message in outcome.err) == (1, True)
    assert listing(case) == ["Voskell", "checked.jsonl"]


def test_a_model_hides_all_that_it_tags_and_more_at_a_lower_threshold(tmp_path):
    texts = demo_texts("chinese")[:5]
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    tagger = ner_reasoning.load(EXPORT)

    def hidden(**settings):
        key = tmp_path / "key.jsonl"
        ner_reasoning.redact(
            tagger, source, tmp_path / "out.jsonl", key=key, force=True, **settings
        )
        assert (
            list(
                map(
                    restore,
                    (r["text"] for r in read_jsonl(tmp_path / "out.jsonl")),
                    read_jsonl(key),
                )
            )
            == texts
        )
        return sum(len(entry["text"]) for row in read_jsonl(key) for entry in row["replacements"])

    assert 0 < hidden(threshold=0.6) < hidden()
    for row, document in zip(read_jsonl(tmp_path / "out.jsonl"), tagger.pipe(texts), strict=True):
        assert [
            e.text for e in document.entities if len(e.text) > 1 and e.text in row["text"]
        ] == []


def test_documents_whose_names_went_unseen_are_named(tmp_path):
    rows = [{"text": "。"}, {"text": "Mira Voskell"}, {"text": "的"}]
    source = write_jsonl(tmp_path / "in.jsonl", rows)
    tagger = ner_reasoning.load(EXPORT, threshold=1)
    tagger.backend.splitter = Splitter("zh")
    notes = ner_reasoning.redact(tagger, source, tmp_path / "out.jsonl").notes
    assert list(notes.values()) == [{1: 1, 2: 1}, {3: 1}]
    assert "not in the model's language" in next(iter(notes))
