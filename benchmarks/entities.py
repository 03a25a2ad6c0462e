"""The shipped tagger of English entities against spaCy's recogniser, which it learned from."""

import re
import time
from pathlib import Path

import numpy as np

from aboutness.ingest.extra_fields.entities import entities, entities_at, spacy_entities
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.text.recogniser import recogniser
from aboutness.mappings.document import Document

from .corpora import documents, parser, print_markdown, records

SAMPLES = {"reuters": 150, "agnews": 400, "headlines": 500, "debian-packages": 150, "genia": 50}


def values(analysis, spans):
    """What the field would hold: each entity once for each document."""
    return set(zip(analysis.passages.document[spans.start].tolist(), spans.key.tolist(), strict=True))


def f1(first, second):
    return 200 * len(first & second) / (len(first) + len(second))


def agreement(folder, name, count):
    rows = [row for row in records(folder, name) if row["split"] == "test"]
    analysis = Analyser().analyse(documents(rows[:: len(rows) // count][:count]))
    started = time.process_time()
    ours = values(analysis, entities(analysis, "en"))
    between = time.process_time()
    theirs = values(analysis, spacy_entities(analysis, "en"))
    return name, count, f1(ours, theirs), round((time.process_time() - between) / (between - started))


def ieer_story(marked):
    """The text, and where each name starts and ends in it."""
    marked = " ".join(re.sub(r"(?s)<ANNOTATION>.*?</ANNOTATION>", "", marked).split())
    text, edges = "", []
    for piece in re.split(r"(<[^>]*>)", re.sub("``|''", '"', marked).replace("&AMP;", "&")):
        if piece.startswith(("<b_enamex", "<e_enamex")):
            edges.append(len(text))
        elif not piece.startswith("<"):
            text += piece
    return text, np.array(edges, int).reshape(-1, 2)


def against_gold(folder, source, in_capitals):
    files = "".join(file.read_text("latin-1") for file in sorted(folder.glob(f"{source}*")))
    texts, places = zip(*map(ieer_story, re.findall(r"(?s)<TEXT>(.*?)</TEXT>", files)), strict=True)
    texts = [text.upper() if in_capitals else text for text in texts]
    # Uncleaned, so that the places hold.
    fields = [field for text in texts for field in ("", text)]
    analysis = Analyser().analyse([Document("", "", (text,)) for text in texts], fields)
    starts = analysis.passages.field_start[1::2]
    places = np.concatenate([own + start for own, start in zip(places, starts, strict=True)])
    gold = values(analysis, entities_at(analysis.passages, places))
    scores = (f1(values(analysis, find(analysis, "en")), gold) for find in (entities, spacy_entities))
    return source + ", in capitals" * in_capitals, len(texts), *scores


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--ieer", type=Path, help="the folder of NLTK's corpus 'ieer', for gold names")
    options = arguments.parse_args()
    recogniser("en")
    entities(Analyser().analyse([]), "en")
    rows = [agreement(options.corpora, name, count) for name, count in SAMPLES.items()]
    print_markdown(("corpus", "documents", "F1 with spaCy's as gold", "times as fast"), rows)
    if options.ieer:
        rows = [against_gold(options.ieer, *kind) for kind in (("NYT", False), ("APW", False), ("APW", True))]
        print_markdown(("F1 on IEER", "documents", "aboutness", "spaCy"), rows)


if __name__ == "__main__":
    main()
