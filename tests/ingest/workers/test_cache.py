"""What a worker keeps between passes."""

import pytest

from aboutness.ingest.workers import cache


@pytest.mark.parametrize("memory", [0, 10**15], ids=["on disk", "in memory"])
def test_batches_are_made_once(memory, monkeypatch):
    monkeypatch.setattr(cache, "_MEMORY_BYTES", memory)
    worker, made = cache.WorkerCache(), []

    def batches(name):
        made.append(name)
        return [{name: n} for n in range(3)]

    passes = [list(worker.spooled(name, lambda name=name: batches(name))) for name in "abab"]
    worker.close()
    assert made == ["a", "b"]
    assert passes[2:] == passes[:2] == [[{name: n} for n in range(3)] for name in "ab"]
    assert (passes[0][0] is passes[2][0]) == bool(memory)


def test_the_last_pass_lets_go_of_a_batch():
    worker = cache.WorkerCache()
    worker.kept("a", lambda: "first")
    assert worker.kept("a", lambda: "again", keep=False) == "first" and "a" not in worker
    worker.close()
