"""Runs every benchmark, one after another. Leave the machine otherwise idle: it takes about two hours."""

import subprocess
import sys

from .corpora import parser

RUNS = [
    "enrich --chart docs/speed.svg",
    "enrich --corpus banking77 stackoverflow --peers yake-rust",
    "enrich --corpus krapivin --limit 800 --rounds 1 --peers YAKE yake-rust",
    "commands",
    "methods",
    "scale --documents 1000000 --scheduler",
    "live",
    "search",
    "trends",
    "keyphrases",
    "dropped_words",
    "terms",
    "entities",
    "coherence",
    "concepts",
    "meaning",
    "thesaurus",
    "languages",
    "classification",
    "few_labels",
    "few_labels --encoder Xenova/all-MiniLM-L6-v2",
    "across_languages --every 4",
    "review",
    "corrections",
    "replication",
]


def main():
    folder = parser(__doc__).parse_args().corpora
    subprocess.run([sys.executable, "-m", "aboutness", "local", "start"], check=True)
    for run in RUNS:
        name, *options = run.split()
        print(f"\n## {run}\n", flush=True)
        subprocess.run(
            [sys.executable, "-m", f"benchmarks.{name}", "--corpora", folder, *options], check=True
        )


if __name__ == "__main__":
    main()
