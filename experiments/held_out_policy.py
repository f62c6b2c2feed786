"""Whether AMMNHT's policy has anything to learn: python -m experiments.held_out_policy CORPUS MODEL

The trained tagger stays fixed, and tags dev and test with each number of passes. A new policy then
climbs the exact expected reward on half of dev. The other half says when it stops.
"""

import copy
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ner_reasoning import Document, Tagger, load, read_documents
from ner_reasoning.evaluation.comparison import compare, paired_bootstrap
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.training.metrics import sentence_reward

_PASSES = range(1, 6)
_STEPS, _LEARNING_RATE = 2000, 0.01


class Outcomes(NamedTuple):
    gold: list[Document]  # Each is one sentence.
    found: list[list[Document]]  # They go by the number of passes, and then by sentence.
    states: torch.Tensor  # shape: (sentences, dim); the policy's input, of eq. 5
    rewards: torch.Tensor  # shape: (sentences, passes)


@torch.no_grad()
def outcomes_of(tagger: Tagger, path: Path) -> Outcomes:
    backend: Any = tagger.backend
    memory = next(each for each in backend.model.modules() if isinstance(each, LexiconMemory))
    memory.policy, gold, found = None, read_documents(path), []
    for memory.passes in _PASSES:
        found.append(list(tagger.pipe(gold)))
    rewards = [
        [sentence_reward(set(right.spans()), set(each.spans())) for each in versions]  # type: ignore[arg-type]
        for right, *versions in zip(gold, *found, strict=True)
    ]
    states = []
    for document in gold:
        (group,) = backend.batch([backend.splitter(document)]).chunks[0].groups
        states.append(memory.embedding(group.text["tokens"]["tokens"][0]).amax(0))
    return Outcomes(gold, found, torch.stack(states), torch.tensor(rewards))


def train_policy(dev: Outcomes) -> tuple[torch.nn.Linear, torch.nn.Linear]:
    """Gives the policy at its best step on the other half of dev, and at its last."""
    policy = torch.nn.Linear(dev.states.size(1), len(_PASSES))  # eq. 6
    for weight in policy.parameters():
        torch.nn.init.zeros_(weight)
    optimiser = torch.optim.Adam(policy.parameters(), _LEARNING_RATE)
    best, best_reward, half = policy, 0.0, len(dev.gold) // 2
    for _ in range(_STEPS):
        expected = (policy(dev.states).softmax(1) * dev.rewards).sum(1)  # shape: (sentences,)
        if (reward := expected[half:].mean().item()) > best_reward:
            best, best_reward = copy.deepcopy(policy), reward
        optimiser.zero_grad()
        (-expected[:half].mean()).backward()
        optimiser.step()
    return best, policy


def main(corpus: str, model: str) -> None:
    tagger = load(model)
    dev, test = (outcomes_of(tagger, Path(corpus, f"{split}.txt.gz")) for split in ("dev", "test"))
    for passes, found in zip(_PASSES, test.found, strict=True):
        print(f"Always {passes}: test F1 {100 * compare(test.gold, found)['overall']['f1']:.2f}")
    varying = (test.rewards.amax(1) > test.rewards.amin(1)).sum()
    print(f"The reward of {varying} of the {len(test.gold)} test sentences depends on the passes.")

    fixed = int(dev.rewards.mean(0).argmax())
    stopped, last = train_policy(dev)
    scores = {"stopped": stopped(test.states), "last": last(test.states), "oracle": test.rewards}
    for name, by_passes in scores.items():
        choices = by_passes.argmax(1).tolist()
        found = [test.found[choice][row] for row, choice in enumerate(choices)]
        gain = paired_bootstrap(test.gold, test.found[fixed], found, samples=2000, seed=13)
        low, high = (100 * end for end in gain["interval"])
        print(
            f"{name}: {100 * gain['difference']:+.2f} ({low:.2f} to {high:.2f}) over always"
            f" {fixed + 1}; passes {dict(sorted(Counter(c + 1 for c in choices).items()))}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
