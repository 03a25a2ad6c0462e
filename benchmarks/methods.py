"""How much longer a first `aboutness enrich --in-place` takes with each method or field than with none.

It uses the engine at $ABOUTNESS_URL, or else the local node, and deletes the indices that it makes.
"""

from aboutness.engine.connection import Engine
from aboutness.ingest.methods.registry import FIELDS, KEYPHRASES, VOCABULARIES

from .corpora import parser, print_markdown, records
from .enrich import command, loaded
from .measuring import command_cpu_seconds

OPTIONS = {
    name: (flag, name)
    for flag, names in {"--keyphrases": KEYPHRASES, "--vocabulary": VOCABULARIES, "--with": FIELDS}.items()
    for name in names
    if name not in ("ranker", "tp")
}


def measure(engine, sources, *options):
    """Seconds on the clock, and of CPU outside the engine."""
    with loaded(engine, sources) as index:
        before = command_cpu_seconds()
        seconds = command(index, "--in-place", "--label-field", "labels", *options)[0]
        return seconds, command_cpu_seconds() - before


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="reuters")
    arguments.add_argument("--limit", type=int, help="documents to take")
    arguments.add_argument("--only", nargs="+", choices=OPTIONS, default=OPTIONS)
    options = arguments.parse_args()
    rows = records(options.corpora, options.corpus)[: options.limit]
    sources, engine = [{name: row[name] for name in ("title", "text", "labels")} for row in rows], Engine()

    # The first run warms the engine's compiler.
    measure(engine, sources)
    plain = measure(engine, sources)
    taken = {"none": plain} | {
        " ".join(OPTIONS[name]): measure(engine, sources, *OPTIONS[name]) for name in options.only
    }
    table = [
        (name, wall, f"{wall / plain[0]:.2f}", cpu, f"{cpu / plain[1]:.2f}")
        for name, (wall, cpu) in taken.items()
    ]
    print_markdown((f"{len(sources):,} documents", "seconds", "ratio", "our CPU seconds", "ratio"), table)


if __name__ == "__main__":
    main()
