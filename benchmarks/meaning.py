"""What meaning and the concept tree cost in a whole first `aboutness enrich --in-place`, in CPU seconds.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from functools import cache, wraps
from pathlib import Path
from unittest.mock import patch

from aboutness.engine.connection import Engine
from aboutness.ingest.workers import processes

from .corpora import documents, parser, print_markdown, records
from .measuring import command_cpu_seconds, engine_cpu_seconds

LOG = "ABOUTNESS_BENCHMARK_LOG"
READING, GROWING, FILING, KEYPHRASES = "reading", "growing", "filing", "keyphrases"
_running, _serve = [], processes._serve


def timed(owner, name, part):
    """Logs the CPU time of each call, imports and all, less that of other timed calls within it."""
    function = getattr(owner, name)

    @wraps(function)
    def run(*arguments, **options):
        started = time.thread_time()
        _running.append(0)
        try:
            return function(*arguments, **options)
        finally:
            took, within = time.thread_time() - started, _running.pop()
            if _running:
                _running[-1] += took
            with open(os.environ[LOG], "a") as log:
                print(part, took - within, file=log)

    setattr(owner, name, staticmethod(run) if hasattr(function, "__self__") else run)


@cache
def time_the_stage():
    """Once: a forked worker has its parent's timers."""
    from aboutness.ingest.concepts.sample import SubjectSample
    from aboutness.ingest.concepts.stage import ConceptStage
    from aboutness.ingest.concepts.subjects import TermMentions
    from aboutness.ingest.keyphrases.extractors import RankerExtractor
    from aboutness.ingest.meaning.features import TextFeatures

    timed(ConceptStage, "_read", READING)
    # Workers do these two ahead of the stage, while the tree grows.
    timed(TextFeatures, "of", READING)
    timed(TermMentions, "of", READING)
    timed(SubjectSample, "total", READING)
    timed(ConceptStage, "_grown", GROWING)
    timed(ConceptStage, "fill", FILING)
    # The stage may be the first to ask for keyphrases, which other stages need too.
    timed(RankerExtractor, "keyphrases", KEYPHRASES)


def timed_worker(*arguments):
    time_the_stage()
    _serve(*arguments)


def timed_command():
    """Runs `aboutness` with the arguments of this process."""
    from aboutness.cli.main import main

    processes.allow_forking()
    processes._serve = timed_worker
    time_the_stage()
    main()


def measured(engine, index):
    """CPU seconds of the command, of the engine and of each part."""
    line = [sys.executable, "-c", "from benchmarks.meaning import timed_command; timed_command()"]
    before, engine_before = command_cpu_seconds(), engine_cpu_seconds(engine)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        line += ["enrich", index, "--in-place"]
        subprocess.run(line, check=True, stdout=sys.stderr, env=os.environ | {LOG: str(log)})
        parts = Counter()
        for part, seconds in map(str.split, log.read_text().splitlines()):
            parts[part] += float(seconds)
    return command_cpu_seconds() - before, engine_cpu_seconds(engine) - engine_before, parts


def peak_megabytes(rows, copies):
    """What growing the tree allocates, its sample included, and the most that filing a batch does."""
    from aboutness.ingest.concepts.stage import ConceptStage
    from aboutness.ingest.corpus.corpus import MemoryCorpus
    from aboutness.ingest.model.fit import fit
    from aboutness.mappings.settings import Settings

    peaks = {}

    def traced(function):
        def run(stage, *arguments):
            tracemalloc.start()
            result = function(stage, *arguments)
            sample = len(pickle.dumps(arguments[-1])) if function.__name__ == "_grown" else 0
            peaks[function.__name__] = (tracemalloc.get_traced_memory()[1] + sample) >> 20
            tracemalloc.stop()
            return result

        return patch.object(ConceptStage, function.__name__, run)

    corpus = MemoryCorpus(
        documents([row | {"id": f"{n} {row['id']}"} for n in range(copies) for row in rows])
    )
    with traced(ConceptStage._grown), traced(ConceptStage.fill):
        model = fit(corpus, Settings(), only=["concepts"])
        model.describe(corpus.analyses(model.analyser)[0])
    return len(corpus.documents), peaks["_grown"], peaks["fill"]


def main():
    from .enrich import loaded

    arguments = parser(__doc__)
    arguments.add_argument("names", nargs="*", default=["reuters+20newsgroups", "agnews", "banking77"])
    arguments.add_argument(
        "--memory", type=int, nargs="+", metavar="COPIES", help="of the last corpus, with no engine"
    )
    options, table = arguments.parse_args(), []
    if options.memory:
        rows = records(options.corpora, options.names[-1])
        table = [peak_megabytes(rows, copies) for copies in options.memory]
        return print_markdown(["Documents", "Growing, MB", "Filing a batch, MB"], table)
    engine = Engine()
    for name in options.names:
        rows = [row for one in name.split("+") for row in records(options.corpora, one)]
        with loaded(engine, [{"title": row["title"] or "", "text": row["text"]} for row in rows]) as index:
            command, in_engine, parts = measured(engine, index)
        spent = [parts[part] for part in (READING, GROWING, FILING)]
        shares = [100 * sum(spent) / whole for whole in (command, command + in_engine)]
        table.append([name, len(rows), command, in_engine, *(f"{one:.2f}" for one in spent), *shares])
    header = ["Corpus", "Documents", "The command, s", "The engine, s", "Reading, s", "Growing, s"]
    print_markdown([*header, "Filing, s", "Of the command, %", "Of both, %"], table)


if __name__ == "__main__":
    main()
