"""Mixed precision and the GPU. The GPU tests skip without one."""

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from ner_reasoning import fit, load
from ner_reasoning.data import tensors
from ner_reasoning.modules.token_embedders import precision
from tests.helpers import DEMO, assert_same_entities, demo_texts, tiny_config, train

LANGUAGES = ["english", "chinese"]
BFLOAT16_TOLERANCE = 0.05  # It is that of a confidence, where a GPU runs an encoder.
pytestmark = pytest.mark.any_device
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def likely_spans(tagger):
    documents = enumerate(tagger.using(threshold=0.01, spread=False).pipe(demo_texts("english")))
    return {(n, e.span): e.confidence for n, document in documents for e in document.entities}


def assert_close_spans(left, right, tolerance):
    """A span that is near a tie may win on one side alone, so all likely ones are compared."""
    likely = {key for side in (left, right) for key, confidence in side.items() if confidence > 0.1}
    assert len(likely) > 10
    assert max(abs(left.get(key, 0) - right.get(key, 0)) for key in likely) < tolerance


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
@pytest.mark.parametrize("name", [*LANGUAGES, "exportable"])  # which has `typed` and `by_place`
def test_the_gpu_predicts_as_the_cpu_does(request, name):
    archive = request.getfixturevalue(f"{name}_run").archive
    texts = demo_texts("english" if name == "english" else "chinese", "dev")
    assert_same_entities(*(load(archive, device, explain=True).pipe(texts) for device in (-1, 0)))


@needs_gpu
@pytest.mark.parametrize("preset", ["fast", "balanced", "accurate"])
def test_fit_on_the_gpu_gives_a_model_for_either_device(tmp_path, tiny_roberta, preset):
    fit(DEMO / "english" / "dev.jsonl", tmp_path, encoder=tiny_roberta, preset=preset)
    exact, rounded = (likely_spans(load(tmp_path, device)) for device in (-1, 0))
    assert_close_spans(exact, rounded, 1e-4 if preset == "fast" else BFLOAT16_TOLERANCE)


@pytest.mark.skipif(torch.__version__ < "2", reason="torch 1 has little bfloat16 on a CPU")
def test_a_gpus_precision_and_batches_stay_within_the_tolerance(monkeypatch, frozen_fit):
    tagger = load(frozen_fit, "cpu")
    exact = likely_spans(tagger)
    monkeypatch.setattr(tensors, "_CALL_COST", tensors._GPU_CALL_COST)
    monkeypatch.setattr(tensors, "_MAX_GROUP_TOKENS", tensors._GPU_MAX_GROUP_TOKENS)
    assert_close_spans(exact, likely_spans(tagger), 1e-4)
    monkeypatch.setattr(precision, "uses_bfloat16", lambda *_: True)
    assert likely_spans(tagger) != exact
    assert_close_spans(exact, likely_spans(tagger), BFLOAT16_TOLERANCE)


@needs_gpu
@pytest.mark.parametrize("name", [*LANGUAGES, "groups", "exportable"])
def test_training_with_mixed_precision(tmp_path, name):
    settings = tiny_config(name)
    settings["trainer"].update(cuda_device=0, use_amp=True)
    assert train(settings, tmp_path).metrics["training_f1-measure-overall"] > 0.3
