"""Keyphrase F1@10 on the test splits, beside every peer that is installed."""

import re
from dataclasses import replace
from pathlib import Path
from statistics import mean

import orjson

from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.extract import extract
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.settings import Settings

from .corpora import documents, f1_at, parser, print_markdown, records
from .peers import PEERS, is_installed, whole_text

MAIN = ["inspec", "kdd", "krapivin-abstracts", "semeval2010"]
# Never trained on, and unlike anything that was.
FURTHER = {"fao780": "en", "wikinews-fr": "fr"}
LANGUAGES = dict.fromkeys(MAIN, "en") | FURTHER
MISHAPS = re.compile(r"\b(?:declined|pending|lost|stolen)\b", re.I)
SLOW = ("PyTextRank", "KeyBERT")


def tested(rows, predicted):
    pairs = [
        (phrases, row["keyphrases"]) for phrases, row in zip(predicted, rows, strict=True) if is_test(row)
    ]
    return f1_at(*zip(*pairs, strict=True))


def is_test(row):
    return row["split"] == "test"


def peer_score(peer, name, rows, cache):
    """Peers take minutes, so their phrases are kept."""
    kept = cache / f"{peer}-{name}.json"
    if not kept.exists():
        if not is_installed(peer) or (peer in SLOW and name in FURTHER):
            return None
        phrases = PEERS[peer](LANGUAGES[name])
        found = [phrases(whole_text(row["title"], row["text"])) if is_test(row) else [] for row in rows]
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(orjson.dumps(found))
    return tested(rows, orjson.loads(kept.read_bytes()))


def left_out_scores(folder, corpora):
    """Each corpus scored by a ranker trained without it. KDD's sibling WWW is left out with it."""
    from training.examples import all_examples
    from training.ranker import english_ranker

    examples = all_examples(folder)
    for name, family in zip(MAIN, ("inspec", "www", "krapivin", "semeval2010"), strict=True):
        corpus = MemoryCorpus(documents(corpora[name]))
        model = fit(corpus, Settings(), only=KEYPHRASES_ONLY)
        model = replace(model, learned={**model.learned, "ranker": english_ranker(examples, without=family)})
        found = map(model.extractor.phrases, corpus.analyses(model.analyser))
        yield tested(corpora[name], [phrases for batch in found for phrases in batch])


def learning_gain(rows):
    """Half of the test documents, and no others, give their keywords. The other half is scored."""
    testing = [row for row in rows if is_test(row)]
    teaching = {row["id"] for row in testing[::2]}
    texts = zip(documents(rows), rows, strict=True)
    taught = [
        replace(text, keywords=tuple(row["keyphrases"] * (row["id"] in teaching))) for text, row in texts
    ]
    scored = [row | {"split": "train"} if row["id"] in teaching else row for row in rows]
    return len(teaching), *(tested(scored, extract(taught, learn_from=field)) for field in (None, "keywords"))


def mishaps_kept(rows):
    """Of the test messages that name one of `MISHAPS`: how many there are, and the share that keep it."""
    kept = [
        any(state.lower() in " ".join(phrases).lower() for state in states)
        for row, phrases in zip(rows, extract(documents(rows)), strict=True)
        if is_test(row) and (states := MISHAPS.findall(row["text"]))
    ]
    return len(kept), 100 * mean(kept)


def table_row(name, scores):
    main, further = scores[: len(MAIN)], scores[len(MAIN) :]
    cells = [*main, None if None in main else mean(main), *further, *[None] * (len(FURTHER) - len(further))]
    return [name, *("" if cell is None else cell for cell in cells)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument(
        "--cache", type=Path, default=Path("build/peers"), help="where peers' phrases are kept"
    )
    options = arguments.parse_args()
    corpora = {name: records(options.corpora, name) for name in LANGUAGES}
    ours = [
        tested(rows, extract(documents(rows), language=LANGUAGES[name])) for name, rows in corpora.items()
    ]
    table = [
        table_row("aboutness", ours),
        table_row(
            "aboutness, the corpus left out of training", list(left_out_scores(options.corpora, corpora))
        ),
        *(
            table_row(peer, [peer_score(peer, *item, options.cache) for item in corpora.items()])
            for peer in PEERS
        ),
    ]
    print_markdown(["F1@10", *MAIN, "mean", *FURTHER], table)
    gains = [
        [name, *learning_gain(corpora[name])] for name in ("inspec", "kdd", "krapivin-abstracts", "fao780")
    ]
    print_markdown(["`--learn-from`", "documents with keywords", "F1@10 without", "F1@10 with"], gains)
    print_markdown(
        ["banking77 messages", "% with it in a keyphrase"],
        [mishaps_kept(records(options.corpora, "banking77"))],
    )


if __name__ == "__main__":
    main()
