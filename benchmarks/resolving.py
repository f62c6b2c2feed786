"""Measures what spreading, entity ids and links cost.

All times are CPU time on one thread. The steps work on the gold entities of CORPUS, so that a
model which finds few does not flatter them. The names of NAMES get ids, so that they are linked.
"""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from string import ascii_lowercase

from ner_reasoning import Document, Entity, load, read_documents
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.tagging.streaming import InputText, predict_inputs
from ner_reasoning.names import short_forms as forms
from ner_reasoning.names import spreading
from ner_reasoning.names.entity_ids import with_entity_ids
from ner_reasoning.names.links import Links
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.spreading import spread
from ner_reasoning.text.given_name import Name

_ROUNDS = 3


def seconds(job: Callable[[], object]) -> float:
    """The least of a few rounds, each of which meets every name for the first time."""
    times = []
    for _ in range(_ROUNDS):
        for cached in (forms.form_of, forms.short_keys, spreading._spellings):
            cached.cache_clear()
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def beside_the_model(model: str, corpus: str, names: str) -> None:
    tagger = load(model, spread=False)
    tagger.backend.threads = 1
    tagged = read_documents(corpus)
    lines = [InputText("", Document(document.text)) for document in tagged]
    tagging = seconds(lambda: [predict_inputs(tagger, b) for b in batches(lines, lambda x: x.text)])
    links = Links(name._replace(id=name.text) for name in read_names(names))

    def everything() -> None:
        links.find.cache_clear()
        for document in tagged:
            with_entity_ids(spread(document), links)

    entities = sum(len(document.entities) for document in tagged)
    print(f"From JSONL to JSONL: {tagging:.2f} s; {entities:,} gold entities")
    for stage, job in {
        "spread": lambda: list(map(spread, tagged)),
        "entity ids": lambda: list(map(with_entity_ids, tagged)),
        "both, with links": everything,
    }.items():
        print(f"{stage}: {seconds(job) / tagging:+.1%}")


def roster(size: int) -> Document:
    """Each person stands once as an entity, and once more by a surname that 50 of them share."""
    draw = random.Random(0)

    def word() -> str:
        return "".join(draw.choices(ascii_lowercase, k=7)).title()

    surnames = [word() for _ in range(size // 50)]
    people = [f"{word()} {draw.choice(surnames)}" for _ in range(size)]
    entities, lines, start = [], [], 0
    for person in people:
        entities.append(Entity(start, start + len(person), person, "PER"))
        lines.append(f"{person} signed as Mr {person.split()[1]}.\n")
        start += len(lines[-1])
    return Document("".join(lines), entities)


def in_a_roster(size: int) -> None:
    document = roster(size)
    names = [Name(entity.text, "PER", str(entity.start)) for entity in document.entities]
    given = replace(document, known_names=names)
    total = seconds(lambda: with_entity_ids(spread(with_known_names(given)), Links(names)))
    print(f"A roster of {size:,}, listed and in its row: {1e6 * total / size:.0f} µs a name")


def run(model: str, corpus: str, names: str) -> None:
    beside_the_model(model, corpus, names)
    for count in (2_000, 20_000):
        in_a_roster(count)
