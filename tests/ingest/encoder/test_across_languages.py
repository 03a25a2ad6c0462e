"""One tree, and one set of classes and clusters, for several languages.

The hub's multilingual models need torch here: `make test-torch`. Without it, an English model is taken for
one. It can follow the German about music and medicine, whose words are much like the English.
"""

import random
from collections import Counter
from importlib.util import find_spec

import pytest

from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.cluster import cluster
from aboutness.ingest.classification.train import train
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.model.language_choice import fit_languages
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings
from aboutness.plugin import Collection
from aboutness.plugin.counts.values import walk

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
IS_REAL = bool(find_spec("sentence_transformers"))
SENTENCES = {
    "football": [
        ("The football team won the match.", "Das Fußballteam hat das Match gewonnen."),
        ("Football fans filled the stadium.", "Die Fußballfans füllten das Stadion."),
        ("The coach praised the young striker.", "Der Trainer lobte den jungen Stürmer."),
        ("The football club leads the league.", "Der Fußballclub führt die Liga an."),
        ("A penalty decided the cup final.", "Ein Elfmeter entschied das Pokalfinale."),
    ],
    "music": [
        ("The orchestra played a symphony by Mozart.", "Das Orchester spielte eine Symphonie von Mozart."),
        ("The concert ended with piano music.", "Das Konzert endete mit Musik für Piano."),
        ("The singer rehearses a new opera.", "Die Sängerin probt eine neue Oper."),
        ("Jazz music filled the concert hall.", "Jazzmusik erfüllte den Konzertsaal."),
        ("The violin carries the melody.", "Die Violine trägt die Melodie."),
    ],
    "medicine": [
        ("The doctor treats the patient in the clinic.", "Der Doktor behandelt den Patienten in der Klinik."),
        ("Antibiotics cured the infection.", "Antibiotika heilten die Infektion."),
        ("The patient has symptoms of diabetes.", "Der Patient hat Symptome von Diabetes."),
        ("The operation removed the tumour.", "Bei der Operation wurde der Tumor entfernt."),
        ("The therapy helps patients with asthma.", "Die Therapie hilft Patienten mit Asthma."),
    ],
}


def stories():
    for n in range(120):
        topic, is_german = list(SENTENCES)[n % 3], n >= 75
        text = " ".join(pair[is_german] for pair in random.Random(n).sample(SENTENCES[topic], 3))
        yield {"text": text, "topic": topic, "known": topic if n < 24 else None}


@pytest.fixture(scope="module")
def index(engine, make_index, encoder):
    index, name = make_index(list(stories())), MULTILINGUAL
    with pytest.MonkeyPatch.context() as patch:
        if not IS_REAL:
            name = encoder.name
            patch.setattr("aboutness.ingest.encoder.encoder._LEAST_MATCHED", 0)
        enrich(engine, index, in_place=True, text_fields=("text",), encoder=name, workers=1)
    return index


def commonest(engine, index, value):
    """For each language, the value that most documents of each topic have."""
    refresh(engine, index)
    found = {code: {topic: Counter() for topic in SENTENCES} for code in ("en", "de")}
    for source in (hit["_source"] for hit in scan(engine, index)):
        found[source["about"]["language"]][source["topic"]][value(source["about"])] += 1
    return [[counts.most_common(1)[0][0] for counts in own.values()] for own in found.values()]


def top_concept(about):
    return (about["concept_paths"] or [None])[0]


def test_the_languages_share_one_tree(engine, index):
    assert Enricher.load(engine, index).model.languages.has_one_tree
    english, german = commonest(engine, index, top_concept)
    assert len(set(english) - {None}) == 3
    assert english[1:] == german[1:] and (english[0] == german[0] or not IS_REAL)


def test_the_shared_tree_is_listed_whole(engine, index):
    refresh(engine, index)
    paths = Counter(path for hit in scan(engine, index) for path in hit["_source"]["about"]["concept_paths"])
    collection = Collection(engine, index)
    for tree in collection.search().facets["concept"], collection.tree(), collection.tree("de"):
        assert all(value.id for _, value in walk(tree))
    assert {value.value: value.count for _, value in walk(collection.search().facets["concept"])} == paths


def test_english_examples_label_the_german(engine, index):
    train(engine, index, "known")
    classify(engine, index, workers=1)
    english, german = commonest(engine, index, lambda about: "".join(about.get("labels", ())))
    assert english == list(SENTENCES)
    assert german == english or (not IS_REAL and set(german) <= {*english, ""})


def test_the_languages_share_their_clusters(engine, index):
    assert len(cluster(engine, index, 3, workers=1)[0]) == 3
    english, german = commonest(engine, index, lambda about: about["cluster_id"])
    assert english == german and len(set(english)) == 3


def test_curation_of_the_tree_reaches_every_language(engine, index):
    (_, name, _), _ = commonest(engine, index, top_concept)
    enrich(engine, index, workers=1, curation={"aliases": [(f"{name}s", "Desk 4")]})
    english, german = commonest(engine, index, top_concept)
    assert english[1] == german[1] == "Desk 4"


def test_an_english_encoder_leaves_each_language_its_own_tree(encoder):
    documents = [Document(str(n), "", (story["text"],)) for n, story in enumerate(stories())]
    model = fit_languages(MemoryCorpus(documents), Settings(encoder=encoder.name), only=["concepts"])
    assert len(model.models) == 2 and not model.languages.has_one_tree
