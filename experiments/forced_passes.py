"""Whether the policy has anything to learn: python -m experiments.forced_passes CORPUS MODEL.

One trained model runs with its policy, and then with each number of passes forced on every
sentence.
"""

import sys
from collections import Counter, defaultdict
from typing import Any, cast

import numpy as np

import ner_reasoning
from ner_reasoning import Document, Tagger
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.modules.token_embedders.pass_policy import PassChoices, PassPolicy
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.training.metrics import sentence_reward

_BAND_TOKENS, _LAST_BAND = 20, 100


def main(corpus: str, model: str) -> None:
    gold, tagger = ner_reasoning.read_documents(corpus), ner_reasoning.load(model)
    modules = cast(ModelBackend, tagger.backend).model.modules()
    memory = next(module for module in modules if isinstance(module, LexiconMemory))
    if memory.policy is not None:
        for min_tokens, counts in sorted(passes_by_length(tagger, memory.policy, gold).items()):
            print(f"Sentences from {min_tokens} tokens, by passes: {dict(sorted(counts.items()))}")
    memory.policy, rewards = None, []
    for memory.passes in range(1, 6):
        found = list(tagger.pipe(gold))
        pairs = zip(gold, found, strict=True)
        rewards.append([sentence_reward(set(a.spans()), set(b.spans())) for a, b in pairs])  # type: ignore[arg-type]
        f1 = 100 * compare(gold, found)["overall"]["f1"]
        print(f"{memory.passes} passes: F1 {f1:.2f}, mean reward {np.mean(rewards[-1]):.3f}")
    table = np.array(rewards)  # shape: (passes, sentences)
    print(
        f"{(table.max(0) > table.min(0)).sum()} of {len(gold)} rewards depend on the passes. The"
        f" best number for each, chosen with the gold, would give {table.max(0).mean():.3f}"
    )


def passes_by_length(
    tagger: Tagger, policy: PassPolicy, documents: list[Document]
) -> dict[int, Counter[int]]:
    """How often the policy picks each number of passes, by the min_tokens length of a band."""
    bands: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def note(_policy: PassPolicy, inputs: Any, choices: PassChoices) -> None:
        _, mask = inputs
        for length, passes in zip(mask.sum(1).tolist(), choices.passes.tolist(), strict=True):
            bands[min(length - length % _BAND_TOKENS, _LAST_BAND)][passes] += 1

    hook = policy.register_forward_hook(note)
    list(tagger.pipe(documents))
    hook.remove()
    return bands


if __name__ == "__main__":
    main(*sys.argv[1:])
