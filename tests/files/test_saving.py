"""The one rule for outputs."""

import tarfile

import pytest

from ner_reasoning import DataError
from ner_reasoning.files.saving import check_output, refuse_other_format, write_file, write_tar
from tests.helpers import write


def run(output, text, **options):
    check_output(output, **options)
    write_file(output, [text])


def test_an_output_is_replaced_only_by_force_and_nothing_is_left_beside_it(tmp_path):
    run(path := write(tmp_path / "out", ""), "one")
    for output in (path, tmp_path):
        with pytest.raises(DataError, match="--force"):
            run(output, "two")
    assert path.read_text() == "one"
    run(path, "two", force=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "two")]


def test_not_even_force_replaces_an_input(tmp_path):
    path = write(tmp_path / "a", "gold")
    for output in (path, tmp_path):
        with pytest.raises(DataError, match="also an input"):
            run(output, "", inputs=[path], force=True)


def test_a_link_is_followed_the_mode_is_kept_and_a_failure_loses_nothing(tmp_path):
    (target := write(tmp_path / "private", "one")).chmod(0o600)
    (link := tmp_path / "link").symlink_to(target)
    with pytest.raises(DataError):
        write_file(link, ["half", "\ud800"])
    assert target.read_text() == "one"
    write_file(link, ["two"])
    assert link.is_symlink() and target.read_text() == "two"
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_name_must_not_promise_another_format():
    for name in ("out", "a.jsonl.gz", "a.JSON", "v1.2", "a.txt"):
        refuse_other_format(name)
    for name in ("out.docx", "idx.CSV", "idx.csv.gz", "a.jsonl.xz"):
        with pytest.raises(DataError, match="end its name in"):
            refuse_other_format(name)


def test_a_tar_holds_whole_folders_and_no_owner(tmp_path):
    write(tmp_path / "folder" / "a", "text")
    write_tar(tmp_path / "out.tar.gz", {"words": tmp_path / "folder"})
    with tarfile.open(tmp_path / "out.tar.gz") as tar:
        assert tar.extractfile("words/a").read() == b"text"
        assert {(member.uname, member.gname, member.mtime) for member in tar} == {("", "", 0)}
