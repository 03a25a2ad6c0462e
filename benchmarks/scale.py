"""A first `enrich` of N and of 10 N documents whose vocabulary keeps growing, and a cost model from the two.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

import os
import re
import zlib
from itertools import cycle, islice
from string import ascii_lowercase
from typing import NamedTuple

from aboutness.engine.connection import Engine

from .corpora import parser, print_markdown, records
from .enrich import command, loaded
from .measuring import command_cpu_seconds, engine_cpu_seconds

TARGET = 100_000_000
# So many documents in a row share their coined words, which therefore cannot be pruned as unique.
NEIGHBOURS = 20
LONG_WORD = re.compile(r"[A-Za-z]{7,}")


class Measured(NamedTuple):
    documents: int
    words: int
    distinct: int
    seconds: float
    our_cpu: float
    engine_cpu: float
    coordinator: int
    worker: int


def coined(text, number):
    """One long word in eight gets a prefix that only this document's neighbours share."""
    prefix = "".join(ascii_lowercase[number // NEIGHBOURS // 26**place % 26] for place in range(4))
    return LONG_WORD.sub(lambda word: word[0] if zlib.crc32(word[0].encode()) % 8 else prefix + word[0], text)


def growing(rows, documents):
    for number, row in enumerate(islice(cycle(rows), documents)):
        yield {"title": coined(row["title"] or "", number), "text": coined(row["text"], number)}


def cpu_seconds(engine):
    return command_cpu_seconds(), engine_cpu_seconds(engine)


def measure(engine, rows, documents, workers):
    words, distinct = 0, set()
    for source in growing(rows, documents):
        found = re.findall(r"[a-z]+", f"{source['title']} {source['text']}".lower())
        words += len(found)
        distinct.update(found)
    with loaded(engine, growing(rows, documents)) as index:
        before = cpu_seconds(engine)
        seconds, *memory = command(index, "--in-place", "--workers", str(workers))
        cpu = (now - then for now, then in zip(cpu_seconds(engine), before, strict=True))
    return Measured(documents, words, len(distinct), seconds, *cpu, *memory)


def cost_model(small, large):
    """Each further document costs what those between the two sizes did."""
    for name, field in (("aboutness", "our_cpu"), ("the engine", "engine_cpu")):
        each = (getattr(large, field) - getattr(small, field)) / (large.documents - small.documents)
        yield name, f"{each * 1000:.3f}", (getattr(large, field) + each * (TARGET - large.documents)) / 3600


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--documents", type=int, default=300_000, help="the larger size")
    arguments.add_argument("--corpus", default="reuters")
    arguments.add_argument("--workers", type=int, default=os.cpu_count())
    options = arguments.parse_args()
    rows, engine = records(options.corpora, options.corpus), Engine()
    # The first is untimed: it warms the engine's compiler, which would otherwise flatter the ratio.
    sizes = (options.documents // 10, options.documents // 10, options.documents)
    _, small, large = (measure(engine, rows, documents, options.workers) for documents in sizes)

    header = ("documents", "words", "distinct words", "seconds", "our CPU, s", "engine's CPU, s")
    ratios = [f"{b / a:.1f} times" if a else "" for a, b in zip(small, large, strict=True)]
    print_markdown((*header, "coordinator, MB", "largest worker, MB"), [small, large, ratios])
    header = ("", "CPU ms a further document (measured)", f"core hours for {TARGET:,} (extrapolated)")
    print_markdown(header, cost_model(small, large))


if __name__ == "__main__":
    main()
