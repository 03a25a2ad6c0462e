"""Learning and applying classes in memory."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from classifying import TRAINING, UNSEEN, labels_of, learned_from, reader

from aboutness.ingest.bag_of_words.terms import analysed_terms, count_terms
from aboutness.ingest.classification.examples import Example, bounded_sample
from aboutness.ingest.classifier.learn import truth_table
from aboutness.ingest.classifier.report import report
from aboutness.ingest.classifier.validation import assign_folds, tune_thresholds
from aboutness.ingest.text.analysis import Analyser
from aboutness.mappings.document import Document


def joined(first, second):
    return Document(first.id + second.id, "", first.texts + second.texts, first.labels + second.labels)


@pytest.fixture(scope="module")
def classifier():
    return learned_from(TRAINING).classifier


def test_unseen_documents_get_their_one_class(classifier):
    assert labels_of(classifier, UNSEEN) == [list(document.labels) for document in UNSEEN]


def test_a_document_can_have_several_classes():
    classifier = learned_from(TRAINING + list(map(joined, TRAINING, TRAINING[1:]))).classifier
    mixed = list(map(joined, UNSEEN, UNSEEN[1:]))
    found = labels_of(classifier, mixed + UNSEEN)
    right = [set(labels) == set(d.labels) for labels, d in zip(found, mixed + UNSEEN, strict=True)]
    assert np.mean(right) > 0.9


def test_explanations_agree_with_labels_and_quote_the_text(classifier):
    terms, features = analysed_terms(Analyser().analyse(UNSEEN)), reader().read(UNSEEN)[1]
    explained = classifier.explain(terms, features, "en")
    for document, labels, (prediction,) in zip(UNSEEN, labels_of(classifier, UNSEEN), explained, strict=True):
        assert [prediction.label] == labels
        assert 0.5 < prediction.score <= 1
        assert prediction.terms[0] in f"{document.title} {document.texts[0]}".lower()


def test_training_twice_stores_the_same_bytes(classifier):
    assert learned_from(TRAINING).classifier.to_bytes() == classifier.to_bytes()


@pytest.mark.parametrize("text", ["", "?! ...", "zzyzx qwghlm", "\0\ud800"])
def test_text_with_no_known_term_gets_no_label(classifier, text):
    assert labels_of(classifier, [Document("x", "", (text,))]) == [None]


def test_one_example_of_each_class_is_enough():
    texts = {"tea": "Green tea is picked by hand.", "ship": "The ferry docked in the harbour."}
    classifier = learned_from([Document(n, "", (text,), (n,)) for n, text in texts.items()]).classifier
    new = [Document("", "", ("A ferry left the harbour.",)), Document("", "", ("Black tea, picked early.",))]
    assert labels_of(classifier, new) == [["ship"], ["tea"]]


def test_inflections_of_another_language_are_one_word():
    singular, plural = (Document("", "", (text,)) for text in ("cheval travail", "chevaux travaux"))
    assert (
        count_terms([singular], [{}], "fr").keys.tolist() == count_terms([plural], [{}], "fr").keys.tolist()
    )


def test_a_wrong_label_is_the_first_disagreement():
    documents = [replace(TRAINING[0], labels=("sport",)), *TRAINING[1:]]
    first = report(learned_from(documents), documents)["disagreements"][0]
    assert (first["id"], first["labels"], first["predicted"]) == ("news-0", ["sport"], ["finance"])


def test_random_labels_are_not_reported_as_learned():
    chance = random.Random(0)
    documents = [replace(document, labels=(chance.choice("abcd"),)) for document in TRAINING]
    assert report(learned_from(documents), documents)["micro_f1"] < 0.4


def test_folds_share_out_each_class_and_keep_replies_together():
    threads = [Document("", f"{reply}{n}", (), ("ab"[n % 2],)) for n in range(12) for reply in ("", "Re: ")]
    folds = assign_folds(threads, truth_table(threads)[1])
    assert folds[::2].tolist() == folds[1::2].tolist()
    assert np.bincount(folds[::4]).tolist() == [2, 2, 2]


def test_a_large_class_gets_a_threshold_of_its_own():
    truth = np.random.default_rng(0).random((3000, 2)) < 0.5
    scores = np.where(truth, 0.1, -0.1) + np.array([0, 0.5])
    thresholds = tune_thresholds(scores, truth, exhaustive=False, reach=1)
    assert thresholds[1] - thresholds[0] > 0.3


def test_a_sample_is_bounded_keeps_rare_classes_and_ignores_order():
    documents = [Document(str(n), "", ("x" * 750,), ("common" if n else "rare",)) for n in range(2000)]
    examples = [Example(document, {"_index": "i"}, 750) for document in documents]
    sample, total = bounded_sample(examples, 100_000)
    assert (len(sample), total) == (100, 2000)
    assert examples[0] in sample
    assert bounded_sample(reversed(examples), 100_000)[0] == sample


def test_a_sample_of_uneven_lengths_ignores_order():
    texts = ("x" * (5000 if n % 3 else 10) for n in range(600))
    documents = [Document(str(n), "", (text,), (f"class {n % 2}",)) for n, text in enumerate(texts)]
    examples = [Example(document, {"_index": "i"}, 1) for document in documents]
    for budget in range(150_000, 200_000, 10_000):
        orders = examples, examples[::-1], sorted(examples, key=lambda example: -example.size)
        assert len({tuple(e.rank for e in bounded_sample(order, budget)[0]) for order in orders}) == 1


def test_applying_needs_no_sklearn(classifier):
    script = (
        "import sys; from aboutness.ingest.model.stage_list import ClassStage\n"
        "assert 'scipy' not in sys.modules\n"
        "assert ClassStage.load(sys.stdin.buffer.read()) and 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], input=classifier.to_bytes(), check=True)
