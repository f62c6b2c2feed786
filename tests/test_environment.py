"""What a command does to the home folder, and without one."""

import os
import subprocess

from tests.helpers import ARCHIVE, DEMO, EXPORT, command


def tag(model, home):
    ours = ("ORT_", "XDG_", "HF_", "ALLENNLP_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    arguments = command("tag", model, DEMO / "chinese" / "input.jsonl")
    return subprocess.run(arguments, env={**environment, "HOME": str(home)}, capture_output=True)


def test_onnxruntime_keeps_no_telemetry_in_the_home_folder(tmp_path):
    assert tag(EXPORT, tmp_path).returncode == 0 and list(tmp_path.iterdir()) == []


def test_an_archive_loads_with_a_home_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()  # Not even root can make a folder in this.
    done = tag(ARCHIVE, tmp_path / "file" / "home")
    assert done.returncode == 0, done.stderr
