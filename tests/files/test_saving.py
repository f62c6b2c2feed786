"""The one rule for outputs."""

import os
import shutil
import tarfile

import pytest

from ner_reasoning import DataError
from ner_reasoning.files.saving import claimed, refuse_other_format, write_file, write_tar
from tests.helpers import write


def run(output, text, command="tag", **options):
    with claimed(output, command, **options):
        write_file(output, [text])


def test_a_command_replaces_its_untouched_work_and_leaves_nothing_beside_it(tmp_path):
    for text in ("one", "two"):
        run(tmp_path / "out", text)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "two")]


def edit(path):
    path.write_text("two")


def edit_and_keep_the_time(path):
    before = path.stat()
    edit(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_with_another_command(path):
    run(path, "two", "convert", force=True)


def copy_another_output(path):
    run(path.with_name("other"), "two")
    shutil.copy2(path.with_name("other"), path)


@pytest.mark.parametrize(
    "change", [edit, edit_and_keep_the_time, write_with_another_command, copy_another_output]
)
def test_anything_else_needs_force(tmp_path, change):
    run(path := tmp_path / "out", "one")
    change(path)
    with pytest.raises(DataError, match="--force"):
        run(path, "three")
    assert path.read_text() == "two"
    run(path, "three", force=True)
    assert path.read_text() == "three"


def test_not_even_force_replaces_an_input(tmp_path):
    path = write(tmp_path / "a", "gold")
    for output in (path, tmp_path):
        with pytest.raises(DataError, match="also an input"):
            run(output, "", inputs=[path], force=True)


def test_force_does_not_make_a_folders_other_files_the_commands(tmp_path):
    notes = write(tmp_path / "notes", "mine")
    with claimed(tmp_path, "export", force=True):
        write_file(tmp_path / "graph", ["one"])
    with pytest.raises(DataError, match="notes: this exists"), claimed(tmp_path, "export"):
        pass
    notes.unlink()
    with claimed(tmp_path, "export"):
        write_file(tmp_path / "graph", ["two"])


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
