"""Learns the gender of German nouns by their endings, from what spaCy's model says of news and software."""

from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from aboutness.ingest.resources import load_spacy
from aboutness.ingest.text.german import FEMININE, GENDERS, MASCULINE, NEUTER, gender
from aboutness.ingest.text.lemmas import lemmas
from benchmarks.corpora import parser, records

NAMES = {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER}
SHORTEST_NOUN = 2
TEXTS_AT_ONCE = 16
HELD_OUT = 10  # One noun in so many.


def observed(folder):
    """The commonest gender of each noun where it stands as its lemma, after an article or an adjective."""
    texts = [row["text"] for row in records(folder, "gnad-de")]
    texts += [row["text"] for row in records(folder, "debian-mixed") if row["language"] == "de"]
    seen = defaultdict(Counter)
    for parsed in load_spacy("de", exclude=("ner", "lemmatizer", "parser")).pipe(
        texts, batch_size=TEXTS_AT_ONCE
    ):
        for before, token in pairwise(parsed):
            if token.pos_ == "NOUN" and before.pos_ in ("DET", "ADJ") and "Number=Sing" in token.morph:
                seen[token.lower_.rpartition("-")[2]].update(token.morph.get("Gender", None))
    return {
        noun: NAMES[genders.most_common(1)[0][0]]
        for noun, genders in sorted(seen.items())
        if genders and noun.isalpha() and len(noun) >= SHORTEST_NOUN and lemmas("de").of_noun(noun) == noun
    }


def telling_endings(nouns):
    """From short to long, each ending whose nouns mostly differ from what a shorter one says."""
    by_ending = defaultdict(Counter)
    for noun, own in nouns.items():
        for at in range(len(noun)):
            by_ending[noun[at:]][own] += 1
    endings = {}
    for ending in sorted(by_ending, key=len):
        (commonest, count), *_ = by_ending[ending].most_common(1)
        if count > by_ending[ending][gender(ending, endings)]:
            endings[ending] = commonest
    return endings


def main():
    nouns = observed(parser(__doc__).parse_args().corpora)
    endings = telling_endings(nouns)
    lines = (
        " ".join([one, *sorted(e for e in endings if endings[e] == one)]) + "\n" for one in NAMES.values()
    )
    Path("ingest/data", GENDERS).write_text("".join(lines), encoding="utf-8")

    unseen = set(list(nouns)[::HELD_OUT])
    rest = telling_endings({noun: own for noun, own in nouns.items() if noun not in unseen})
    share = sum(gender(noun, rest) == nouns[noun] for noun in unseen) / len(unseen)
    print(f"{len(endings):,} endings from {len(nouns):,} nouns. Agrees on {share:.1%} of unseen ones.")


if __name__ == "__main__":
    main()
