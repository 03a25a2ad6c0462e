"""Local worker processes, forked or started afresh, and which of them gets a task."""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from contextlib import closing

import psutil
import pytest

from aboutness.errors import EngineError
from aboutness.ingest.workers.cache import WorkerLost
from aboutness.ingest.workers.pool import WorkerPool, _Pass, _Seen
from aboutness.ingest.workers.processes import ProcessExecutor

SCRIPT = """
import sys, threading
from aboutness.ingest.workers.processes import allow_forking, process_executors
{}
import this as _
workers = process_executors(2)
print([one.call(lambda *_: "this" in sys.modules, None) for one in workers], file=sys.stderr)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
@pytest.mark.parametrize(
    ("setup", "forks"),
    [
        ("allow_forking()", True),
        ("", False),
        ("allow_forking(); threading.Thread(target=threading.Event().wait, daemon=True).start()", False),
    ],
)
def test_only_a_command_with_one_thread_forks(setup, forks):
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(setup)], capture_output=True, text=True, timeout=120
    )
    assert (run.returncode, run.stderr.strip()) == (0, str([forks, forks]))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
@pytest.mark.parametrize(("command", "forks"), [("vocabulary", True), ("train", True), ("serve", False)])
def test_a_command_is_readied_for_forking_before_numpy_starts_threads(command, forks):
    script = (
        f"from aboutness.cli.main import main; main([{command!r}, '--help'], standalone_mode=False)\n"
        "import numpy; from aboutness.ingest.workers.processes import can_fork; print(can_fork())"
    )
    bare = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=bare, text=True, timeout=120)
    assert printed.split()[-1] == str(forks)


def test_the_command_leaves_an_encoder_of_its_own_process_every_core():
    script = (
        "import os; from aboutness.ingest.workers.processes import allow_forking\n"
        "allow_forking(); print(*(name for name in os.environ if name.endswith('_THREADS')))"
    )
    bare = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    run = subprocess.run(
        [sys.executable, "-c", script], env=bare, capture_output=True, text=True, timeout=120
    )
    assert run.stdout.split() == ["OPENBLAS_NUM_THREADS"]


def test_a_worker_outlives_an_error_is_replaced_when_it_dies_and_ends_when_closed():
    def fail(*_):
        raise EngineError("Refused.", 403, "security_exception")

    with closing(ProcessExecutor()) as worker:
        first = worker.call(lambda *_: os.getpid(), None)
        with pytest.raises(EngineError) as raised:
            worker.call(fail, None)
        assert (str(raised.value), raised.value.status) == ("Refused.", 403)
        assert worker.call(lambda *_: os.getpid(), None) == first
        with pytest.raises(WorkerLost):
            worker.call(lambda *_: os.kill(os.getpid(), signal.SIGKILL), None)
        second = worker.call(lambda *_: os.getpid(), None)
    assert second != first and not psutil.pid_exists(second)
    with pytest.raises(WorkerLost):
        worker.call(lambda *_: None, None)


@pytest.mark.parametrize(("first_seconds", "is_taken"), [(0.0, True), (3_600.0, False)])
def test_anothers_task_is_taken_only_if_that_is_quicker_than_waiting(first_seconds, is_taken):
    busy, idle = object(), object()
    tasks = ["a", "b", "c"]
    run = _Pass(print, [], {}, [])
    run._affinity = dict.fromkeys(tasks, _Seen(busy, first_seconds))
    run._queues |= {busy: deque(tasks), idle: deque()}
    run._done[busy], run._began = 1, run._began - 1
    assert run._next(idle) == ("c" if is_taken else None)


def test_a_map_keeps_the_order_of_its_items_whichever_is_done_first(tmp_path):
    def work(item):
        while item == [0] and not (tmp_path / "4").exists():
            time.sleep(0.01)
        (tmp_path / str(*item)).touch()
        return item

    items = [[number] for number in range(5)]
    with WorkerPool(2) as pool:
        pool.expect_bytes(1)
        assert list(pool.map(work, items)) == items
