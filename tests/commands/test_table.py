import json
from statistics import mean

from tests import processes
from tests.helpers import cli, tiny_config, write


def test_runs_are_tabulated_resumed_and_never_stale(tmp_path, monkeypatch):
    monkeypatch.setattr("subprocess.run", processes.run)
    config = write(
        tmp_path / "tiny.json", json.dumps(tiny_config("chinese", trainer__num_epochs=3))
    )
    arguments = ("table", config, "-s", tmp_path / "runs", "--seeds", 1, 2, "--jobs", 2)
    runs = [tmp_path / "runs" / "tiny" / f"seed{seed}" for seed in (1, 2)]

    table = cli(*arguments).out

    metrics = [json.loads((run / "metrics.json").read_text()) for run in runs]
    scores = [100 * own["best_validation_f1-measure-overall"] for own in metrics]
    assert metrics[0]["training_loss"] != metrics[1]["training_loss"]
    assert f"| tiny | 1, 2 | {mean(scores):.2f} ± " in " ".join(table.split())
    assert f"({scores[0]:.2f}, {scores[1]:.2f})" in table

    # As if the second run had been killed before its archive was written.
    untouched = (runs[0] / "model.tar.gz").stat().st_mtime_ns
    for name in ("finished", "model.tar.gz"):
        (runs[1] / name).unlink()
    assert cli(*arguments).out == table
    assert (runs[0] / "model.tar.gz").stat().st_mtime_ns == untouched
    assert (runs[1] / "model.tar.gz").exists()

    write(config, json.dumps(tiny_config("chinese", trainer__num_epochs=4)))
    assert "has changed since" in cli(*arguments, "--force").err
