import pytest
import torch

from ner_reasoning import DataError
from ner_reasoning.predictors import torch_devices
from ner_reasoning.predictors.torch_devices import choose_device
from tests.helpers import ARCHIVE, DEMO, EXPORT, cli

TEXTS = DEMO / "chinese" / "input.jsonl"


def test_a_gpu_that_is_counted_but_useless_is_not_chosen(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch_devices, "_fault_of", {0: "no kernel image", 1: None}.get)
    assert list(map(choose_device, ["auto", "cpu", -1, "-1", "cuda:1", 1])) == [1, -1, -1, -1, 1, 1]
    assert "GPU 0 is not used" in caplog.text
    with pytest.raises(DataError, match="GPU 0: no kernel image"):
        choose_device("cuda")


@pytest.mark.parametrize("command", ["tag", "predict", "evaluate"])
@pytest.mark.parametrize("flag", ["--device", "--cuda-device"])
def test_a_gpu_that_is_not_there_is_refused(command, flag):
    assert "torch cannot compute on GPU 99" in cli(command, ARCHIVE, TEXTS, flag, 99).err


def test_an_export_takes_the_cpu():
    assert cli("tag", EXPORT, TEXTS, "--device", "auto").status == 0
    assert "runs on the CPU" in cli("tag", EXPORT, TEXTS, "--device", "cuda").err
    assert "auto, cpu, cuda or cuda:N" in cli("tag", EXPORT, TEXTS, "--device", "gpu").err
