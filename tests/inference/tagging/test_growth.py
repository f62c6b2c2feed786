"""Memory on the inputs that would be quadratic."""

import resource
import sys
import tracemalloc

import numpy as np
import pytest

from ner_reasoning.inference.decoding.mentions import Mentions
from ner_reasoning.inference.decoding.recurrence import count_recurrences
from ner_reasoning.text.document import TokenSpan
from tests import processes


def test_one_long_entity_needs_memory_in_step_with_its_length():
    words = np.tile([0, 1], 6000)
    spans = np.array([[0], [9000], [0]])
    tracemalloc.start()
    counts = count_recurrences(words, spans, ["LOC"], np.array([len(words)]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500 * len(words)
    # O, B, M, E and S of its word elsewhere; then as B, M and E of the whole name.
    assert counts[0].tolist() == [1500, 0, 0, 0, 0, 0, 0, 0]
    assert counts[10_001].tolist() == [1499, 0, 4499, 1, 0, 0, 999, 1]


def test_a_name_is_ranked_once_however_often_it_recurs(monkeypatch):
    spans = [TokenSpan(n, n + 1, "PER") for n in range(1000)]
    mentions, calls = Mentions(spans, np.zeros(1000, dtype=int)), []
    rank = mentions._rank
    monkeypatch.setattr(mentions, "_rank", lambda *key: calls.append(key) or rank(*key))
    evidence = list(map(mentions.similar_to, spans))
    assert len(calls) == 1
    assert (evidence[2], evidence[999]) == (spans[:2] + spans[3:6], spans[:5])


def megabytes_kept_after_many_shapes():
    import torch

    from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm

    encoder, peaks = FusedBiLstm(128, 128), []
    for length in range(100, 0, -1):
        with torch.no_grad():
            encoder(torch.ones(1, length, 128), torch.ones(1, length, dtype=torch.bool))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return peaks[-1] - peaks[20]


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's kilobytes")
def test_the_lstms_kernel_does_not_keep_memory_for_every_shape():
    # With the kernel's default cache, it is 15.
    assert processes.call(megabytes_kept_after_many_shapes) < 7
