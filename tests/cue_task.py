"""A generated task: a word's label is drawn for each document, and one sentence tells it."""

import random

from tests.helpers import tiny_config, train, write_jsonl

NAMES = [("mr", "B-PER"), ("in", "B-LOC")]
# `dot` mostly finds a token's own mention in the pool, so it learns only where the first pass
# leaves the doubtful mention out: here, because the word is most often no name at all.
MOSTLY_NOT_NAMES = [*NAMES, ("the", "O"), ("the", "O")]


def corpus(path, cues, seed):
    rng, rows = random.Random(seed), []
    for _ in range(200):
        name, (cue, tag) = rng.choice("ABCD") + "x", rng.choice(cues)
        sentences = rng.sample([[cue, name], ["see", name]], 2)
        rows.append({"sentences": sentences, "tags": [["O", tag]] * 2})
    return write_jsonl(path, rows)


def train_on_cues(folder, cues, decoder, epochs):
    words = {"type": "word_vectors", "embedding_dim": 12}
    settings = tiny_config(
        "english",
        train_data_path=corpus(folder / "train.jsonl", cues, seed=1),
        validation_data_path=corpus(folder / "dev.jsonl", cues, seed=2),
        dataset_reader={"type": "ner_documents"},
        model__text_field_embedder={"token_embedders": {"tokens": words}},
        model__encoder__hidden_size=16,
        model__decoder=decoder,
        data_loader__batch_sampler__max_tokens=64,
        trainer__optimizer__lr=0.01,
        trainer__num_epochs=epochs,
        trainer__validation_metric="+f1-measure-overall",
    )
    return train(settings, folder / "run")
