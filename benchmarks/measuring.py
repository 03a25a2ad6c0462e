"""Clocks and counters that several benchmarks read."""

import os
import time


def milliseconds(action, argument):
    started = time.perf_counter()
    action(argument)
    return 1000 * (time.perf_counter() - started)


def command_cpu_seconds():
    """Those of the commands that have ended, workers included."""
    return os.times().children_user + os.times().children_system


def engine_cpu_seconds(engine):
    nodes = engine.request("GET", "/_nodes/stats/process")["nodes"].values()
    return sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000
