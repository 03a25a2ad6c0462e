"""Runs every benchmark, one after another. Leave the machine otherwise idle: it takes about two hours."""

import subprocess
import sys
import time
from importlib.util import find_spec

from .corpora import parser

QUALITY = [
    "keyphrases",
    "dropped_words",
    "terms",
    "entities",
    "coherence",
    "concepts",
    "thesaurus",
    "replication --write",
    "classification",
    "few_labels",
    "few_labels --encoder Xenova/all-MiniLM-L6-v2",
    *["across_languages --every 4"] * bool(find_spec("sentence_transformers")),
    "review",
    "corrections",
]
SPEED = [
    "languages",
    "meaning",
    "methods",
    "enrich --chart docs/speed.svg",
    "enrich --corpus banking77 stackoverflow --peers yake-rust",
    "enrich --corpus krapivin --limit 800 --rounds 1 --peers YAKE yake-rust",
    "commands",
    "live",
    "search",
    "trends",
    "scale --documents 1000000 --scheduler",
]


def succeeds(run, folder):
    name, *options = run.split()
    print(f"\n## {run}\n", flush=True)
    started = time.monotonic()
    ended = subprocess.run([sys.executable, "-m", f"benchmarks.{name}", "--corpora", folder, *options])
    print(f"\n{name} took {time.monotonic() - started:.0f} s.", file=sys.stderr, flush=True)
    return ended.returncode == 0


def main():
    folder = parser(__doc__).parse_args().corpora
    subprocess.run([sys.executable, "-m", "aboutness", "local", "start"], check=True)
    # One that fails does not cost the hours of the others.
    if failed := [run for run in QUALITY + SPEED if not succeeds(run, folder)]:
        sys.exit(f"These failed, each with its reason above: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
