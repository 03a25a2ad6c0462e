"""Repeats the main tables of the four papers, and prints them as docs/replication.md has them."""

import re
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path

from .corpora import parser, records

PAPERS = {1: "representative_words", 2: "domain_coherence", 3: "term_selection", 4: "transition_point"}
PAGE = Path(__file__).parent.parent / "docs" / "replication.md"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--paper", type=int, choices=PAPERS, action="append", help="only this one")
    arguments.add_argument("--every", type=int, default=1, help="take every Nth document, for a quick trial")
    arguments.add_argument("--write", action="store_true", help="also replace the tables of the docs page")
    options = arguments.parse_args()

    def read(name):
        return records(options.corpora, name)[:: options.every]

    for paper in options.paper or PAPERS:
        with redirect_stdout(StringIO()) as tables:
            import_module(f".papers.{PAPERS[paper]}", __package__).replicate(read, options.corpora)
        print(tables.getvalue(), end="", flush=True)
        if options.write:
            write(paper, tables.getvalue())


def write(paper, tables):
    marked = rf"(?<=<!-- paper {paper} -->\n).*?(?=<!-- end -->)"
    PAGE.write_text(
        re.sub(marked, lambda _: tables, PAGE.read_text("utf-8"), count=1, flags=re.DOTALL), "utf-8"
    )


if __name__ == "__main__":
    main()
