"""The share of each corpus's words that cleaning drops, and the documents that lose most."""

import re
import time

from aboutness.ingest.text.frequency import zipf_frequencies
from aboutness.prose.edits import OffsetMap
from aboutness.prose.reader import clean, clean_all

from .corpora import parser, print_markdown, records

WORD = re.compile(r"[^\W\d_]{2,}")
# What plainly is no word of the text, so that the share is not swamped by it.
NO_WORDS = re.compile(r"""</?[a-z]\w*(?:\s+[\w:-]+="[^"]*")*\s*/?>|&#?\w+;|\w+://\S+|\S{40,}""")
SHOWN_CHARACTERS = 300


def dropped(text, frequencies):
    """The text's number of words, and those that no cleaned word comes from."""
    offsets, kept = OffsetMap(), bytearray(len(text))
    cleaned = clean(text, frequencies, offsets)
    words = list(WORD.finditer(NO_WORDS.sub(lambda found: " " * len(found[0]), text)))
    if cleaned == text:
        return len(words), []
    for word in re.finditer(r"\w+", cleaned):
        start, end = offsets.origin(*word.span())
        kept[start:end] = b"\1" * (end - start)
    return len(words), [word[0] for word in words if not kept[word.end() - 1]]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("names", nargs="*", help="corpora; all by default")
    arguments.add_argument("--worst", type=int, default=0, help="show what this many documents of each lose")
    options = arguments.parse_args()
    frequencies = zipf_frequencies("en")
    names = options.names or sorted(path.name.split(".")[0] for path in options.corpora.glob("*.jsonl.gz"))
    table = []
    for name in names:
        rows = records(options.corpora, name)
        texts = [row["text"] or row["title"] or "" for row in rows]
        started = time.process_time()
        clean_all(texts, frequencies)
        nanoseconds = 1e9 * (time.process_time() - started) / sum(map(len, texts))
        counts, losses = zip(*(dropped(text, frequencies) for text in texts), strict=True)
        shares = [100 * len(lost) / max(count, 1) for count, lost in zip(counts, losses, strict=True)]
        overall = 100 * sum(map(len, losses)) / sum(counts)
        table.append(
            [name, f"{overall:.2f}", max(shares), sum(share > 50 for share in shares), round(nanoseconds)]
        )
        for at in sorted(range(len(rows)), key=lambda at: -shares[at])[: options.worst]:
            if losses[at]:
                print(f"{name} {rows[at]['id']} {shares[at]:.0f}%: {' '.join(losses[at])[:SHOWN_CHARACTERS]}")
    header = [
        "Corpus",
        "Words dropped, %",
        "Worst document, %",
        "Documents losing half",
        "CPU, ns a character",
    ]
    print_markdown(header, table)


if __name__ == "__main__":
    main()
