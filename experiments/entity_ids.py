"""Entity ids, links and spreading on gold mentions: python -m experiments.entity_ids [--test]

The rules were developed on the files that this scores without --test.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xopen import xopen

from ner_reasoning import Document, Entity
from ner_reasoning.names.entity_ids import with_entity_ids, with_links
from ner_reasoning.names.links import Links
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.spreading import spread

DATA = Path(os.environ.get("NER_DATA", "data"))


def read(name: str, key: str) -> Iterator[tuple[Document, list[Any]]]:
    """Each document with bare mentions, and what the gold has under `key` for each."""
    with xopen(DATA / f"{name}.jsonl.gz", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            text, gold = row["text"], sorted(row["entities"], key=lambda e: (e["start"], e["end"]))
            bare = [
                Entity(e["start"], e["end"], text[e["start"] : e["end"]], e["label"]) for e in gold
            ]
            yield Document(text, bare), [entity.get(key) for entity in gold]


def pairs(ids: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(ids).values())


def pairwise(documents: Sequence[tuple[Sequence[Hashable], Sequence[Hashable]]]) -> str:
    """From each document's gold ids and predicted ids."""
    right = sum(pairs(zip(*ids, strict=True)) for ids in documents)
    gold, found = (sum(pairs(ids[side]) for ids in documents) for side in (0, 1))
    return f"F1 {2 * right / (gold + found):.1%} (P {right / found:.1%}, R {right / gold:.1%})"


def score_ids(name: str) -> None:
    corpus = list(read(name, "entity_id"))
    same_text = [(gold, [e.text for e in document.entities]) for document, gold in corpus]
    ours = [(gold, [e.entity_id for e in with_entity_ids(d).entities]) for d, gold in corpus]
    print(f"{name}: ids {pairwise(ours)}; by the same text alone {pairwise(same_text)}")


def score_spreading(name: str) -> None:
    """Only each entity's longest mention is given, as if a model had missed all the others."""
    hidden = found = added = inside_gold = 0
    for document, ids in read(name, "entity_id"):
        by_length = sorted(zip(ids, document.entities, strict=True), key=lambda p: len(p[1].text))
        given = sorted(dict(by_length).values(), key=lambda entity: entity.span)
        entities = spread(replace(document, entities=given)).entities
        others = [entity for entity in document.entities if entity not in given]
        new = [entity for entity in entities if entity.spread_from]
        hidden, found = hidden + len(others), found + _count_covered(others, entities)
        added, inside_gold = added + len(new), inside_gold + _count_covered(new, document.entities)
    print(
        f"{name}: spreading covers {found / hidden:.1%} of {hidden:,} other mentions, and"
        f" {inside_gold / added:.1%} of the {added:,} that it adds lie in gold entities"
    )


def _count_covered(entities: Sequence[Entity], by: Sequence[Entity]) -> int:
    covered = {offset for entity in by for offset in range(entity.start, entity.end)}
    return sum(covered.issuperset(range(entity.start, entity.end)) for entity in entities)


def score_links(name: str) -> None:
    links = Links(read_names(DATA / "small" / "ncbi_names.tsv"))
    found = [
        (entity.link, link)
        for document, gold in read(name, "link")
        for entity, link in zip(with_links(document, links).entities, gold, strict=True)
    ]
    linked = [ours == gold for ours, gold in found if ours]
    print(
        f"{name}: {sum(linked) / len(found):.1%} of {len(found):,} mentions have the right link,"
        f" and {sum(linked) / len(linked):.1%} of the {len(linked):,} that have one"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true")
    split, redocred_split = ("test", "test") if parser.parse_args().test else ("train", "dev")
    for corpus_name in (f"small/tab_{split}", f"redocred/{redocred_split}"):
        score_ids(corpus_name)
        score_spreading(corpus_name)
    score_links(f"small/ncbi_{split}")
