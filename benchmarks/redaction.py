"""Times the stages of redaction: beside a model, and on rosters of growing length."""

import random
import string
import time

from ner_reasoning import Document, load, read_documents
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.plan import Plan
from ner_reasoning.redaction.proposer import marks_of
from ner_reasoning.text.document import Span


def seconds_to_decide(documents: list[Document], plans: list[Plan]) -> float:
    started, pool, numbering = time.process_time(), NamePool(), Numbering()
    for plan in plans:
        pool.add(plan)
    decider = Decider(pool)
    for document, plan in zip(documents, plans, strict=True):
        numbering.replacements(document.text, decider.decide(document.text, plan))
    return time.process_time() - started


def roster(size: int, seed: int) -> Document:
    letters = random.Random(seed).choices(string.ascii_lowercase, k=14 * size)
    words = ["".join(letters[start : start + 7]).title() for start in range(0, len(letters), 7)]
    names = (f"{given} {surname}" for given, surname in zip(words[::2], words[1::2], strict=True))
    document = Document(", ".join(names))
    document.add_entities(Span(17 * number, 17 * number + 15, "PER") for number in range(size))
    return document


def run(model: str, corpus: str) -> None:
    tagger = load(model)
    documents = [Document(document.text) for document in read_documents(corpus)]
    tagger(documents[0])

    started = time.process_time()
    list(tagger.pipe(documents))
    tagged = time.process_time()
    plans = [p if isinstance(p, Plan) else Plan() for p in ModelProposer(tagger).propose(documents)]
    proposing, deciding = time.process_time() - tagged, seconds_to_decide(documents, plans)
    print(f"tag: {tagged - started:.2f} s")
    print(f"redact: {proposing:.2f} s to propose, and {deciding:.2f} s to decide")
    for files, size in ((1, 5_000), (1, 20_000), (2_500, 3), (10_000, 3)):
        rosters = [roster(size, seed) for seed in range(files)]
        seconds = seconds_to_decide(rosters, [Plan(marks_of(r.entities, "model")) for r in rosters])
        print(f"{files:,} × {size:,} names: {seconds:.2f} s")
