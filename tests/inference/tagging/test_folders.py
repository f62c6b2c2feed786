"""No file of a folder or a glob is dropped."""

from pathlib import Path

import pytest

from ner_reasoning import DataError, read_documents
from tests.helpers import write, write_jsonl
from tests.inference.tagging.test_documents import read


def test_a_licence_is_a_document_and_a_lock_file_is_not(tmp_path):
    for name in ("License.txt", "README.md", "~$1.docx", ".DS_Store", ".git/a.txt"):
        write(tmp_path / name, name)
    assert read(tmp_path) == ["License.txt", "README.md"]
    assert read([tmp_path / "~$1.docx", tmp_path / "README.md"]) == ["README.md"]


def test_a_corpus_keeps_a_labelled_licence_and_lists_a_readme(tmp_path, caplog):
    write_jsonl(tmp_path / "license.jsonl", [{"text": "Mara"}])
    write(tmp_path / "README.md", "About the data")
    assert [document.text for document in read_documents(tmp_path)] == ["Mara"]
    assert "README.md: it has no labels" in caplog.text


def test_linked_folders_are_read_once_and_a_broken_link_is_an_error(tmp_path):
    write(tmp_path / "elsewhere/a.txt", "Mara")
    write(tmp_path / "in/b.txt", "Ola")
    for name, target in [("link", "elsewhere"), ("loop", "in"), ("z.txt", "gone")]:
        (tmp_path / "in" / name).symlink_to(tmp_path / target)
    *texts, error = read(tmp_path / "in")
    assert texts == ["Ola", "Mara"] and "broken link" in error


def test_a_folder_that_cannot_be_listed_is_an_error(tmp_path, monkeypatch):
    write(tmp_path / "a.txt", "Mara O\nleft O\n")
    write(tmp_path / "shut/b.txt", "Ola")
    list_folder = Path.iterdir

    def refusing(folder):  # no mode shuts out root
        if folder.name == "shut":
            raise PermissionError
        return list_folder(folder)

    monkeypatch.setattr(Path, "iterdir", refusing)
    assert read(tmp_path)[1] == f"!{tmp_path / 'shut'}: this folder cannot be read"
    with pytest.raises(DataError, match="shut: this folder cannot be read"):
        read_documents(tmp_path)


@pytest.mark.parametrize("pattern", ["folder [2]/*.txt", "folder [2]/[ab].txt", "f* [2]/a*"])
def test_brackets_in_a_name_are_no_pattern(tmp_path, pattern):
    write(tmp_path / "folder [2]/a.txt", "right")
    write(tmp_path / "folder 2/a.txt", "wrong")
    assert read(tmp_path / pattern) == ["right"]
