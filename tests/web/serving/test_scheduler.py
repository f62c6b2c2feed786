"""The order of work, with threads for workers and a model that waits to be let through."""

import asyncio
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from ner_reasoning import Document
from ner_reasoning.inference.tagging import workers
from ner_reasoning.web.serving import scheduler
from ner_reasoning.web.serving.guards import while_connected


class Bench:
    """A document's name is its first word. One in capitals is long, and waits for its gate."""

    def __init__(self):
        self.batches, self.gates = [], defaultdict(threading.Event)

    def answer(self, _tagger, documents, _task):
        self.batches.append(names := [document.text.split()[0] for document in documents])
        if names[0].isupper() or names[0] == "slow":
            assert self.gates[names[0]].wait(60)
        return names

    def ask(self, *names):
        documents = [Document(name + " " * 50_000 * name.isupper()) for name in names]
        return asyncio.ensure_future(self.scheduler.answer(documents, None))

    def open(self, *names):
        for name in names:
            self.gates[name].set()

    async def has_begun(self, *names):
        for _ in range(6000):
            if all([name] in self.batches for name in names):
                return True
            await asyncio.sleep(0.01)

    def run(self, scenario, cores, max_waiting):
        self.gates.update({name: threading.Event() for name in ("A", "B", "C", "slow")})
        tagger = SimpleNamespace(backend=SimpleNamespace(can_fork=False))
        self.scheduler = scheduler.Scheduler(tagger, cores, max_waiting)
        # The browser's driver may have this thread's loop.
        with closing(self.scheduler), ThreadPoolExecutor(1) as apart:
            apart.submit(asyncio.run, scenario()).result()


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.setattr(scheduler, "_answer", (bench := Bench()).answer)
    return bench


def test_requests_are_batched_a_long_one_waits_apart_and_the_queue_is_bounded(bench):
    async def scenario():
        long, first, *waiting, refused = map(bench.ask, ["A", "slow", "a", "b", "c"])
        with pytest.raises(scheduler.QueueFull):
            await refused
        bench.open("slow")
        assert await asyncio.gather(first, *waiting) == [["slow"], ["a"], ["b"]]
        assert bench.batches[-1] == ["a", "b"] and not long.done()
        bench.open("A")
        assert await long == ["A"]

    bench.run(scenario, cores=1, max_waiting=2)


@pytest.mark.parametrize("requests", [["A", "B", *"C" * 22], ["ABC"]], ids=["many", "a list"])
def test_long_work_takes_every_core_and_a_short_request_is_still_answered(bench, requests):
    async def scenario():
        long = [bench.ask(*names) for names in requests]
        assert await bench.has_begun("A", "B")
        assert await bench.ask("a") == ["a"] and ["C"] not in bench.batches
        bench.open("A", "B", "C")
        assert await asyncio.gather(*long) == list(map(list, requests))

    bench.run(scenario, cores=2, max_waiting=256)


def test_the_work_of_a_client_that_has_gone_is_dropped(bench):
    async def scenario():
        first, gone = bench.ask("A"), SimpleNamespace(receive=lambda: asyncio.sleep(0.01))
        with pytest.raises(Exception, match="the client has gone"):
            await while_connected(gone, bench.ask("B"))
        await asyncio.sleep(0.01)
        last = bench.ask("C")
        bench.open("A", "B", "C")
        assert await asyncio.gather(first, last) == [["A"], ["C"]] and ["B"] not in bench.batches

    bench.run(scenario, cores=1, max_waiting=1)


def test_cores_are_counted_within_a_quota(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib takes the least of this and the quota.
    assert workers.usable_cores(SimpleNamespace(backend=SimpleNamespace(threads=64))) == 1
