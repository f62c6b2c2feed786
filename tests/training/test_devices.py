"""Mixed precision and the GPU. The GPU tests skip without one."""

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from ner_reasoning import load
from tests.helpers import DEMO, demo_texts, tiny_config, train

LANGUAGES = ["english", "chinese"]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.skipif(torch.__version__ < "2", reason="torch 1 has no LSTM under the CPU's autocast")
@pytest.mark.parametrize("language", LANGUAGES)
def test_under_autocast_the_loss_is_float32_and_close(request, monkeypatch, language):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its bfloat16 needs AVX-512
    archive = load_archive(request.getfixturevalue(f"{language}_run").archive)
    batch = Batch(archive.dataset_reader.read(DEMO / language / "test.jsonl"))
    batch.index_instances(archive.model.vocab)
    model, inputs = archive.model.eval(), batch.as_tensor_dict()
    exact = model(**inputs)["loss"]
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(**inputs)["loss"]
    loss.backward()
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(exact.item(), rel=0.05) and loss != exact
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.grad is not None)


@needs_gpu
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_gpu_predicts_as_the_cpu_does(request, language):
    archive, texts = request.getfixturevalue(f"{language}_run").archive, demo_texts(language, "dev")
    cpu, gpu = ([d.spans() for d in load(archive, device).pipe(texts)] for device in (-1, 0))
    assert cpu == gpu and any(cpu)


@needs_gpu
@pytest.mark.parametrize("language", LANGUAGES)
def test_training_with_mixed_precision(tmp_path, language):
    settings = tiny_config(language)
    settings["trainer"].update(cuda_device=0, use_amp=True)
    assert train(settings, tmp_path).metrics["training_f1-measure-overall"] > 0.3
