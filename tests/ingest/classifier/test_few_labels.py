"""Classes from names, concepts or a few examples, and documents that are in none."""

from dataclasses import replace

import numpy as np
import pytest
from classifying import STORIES, TRAINING, UNSEEN, labels_of, learned_from, reader, scores_of
from samples import TOPICS
from threadpoolctl import threadpool_info, threadpool_limits

from aboutness.errors import InputError
from aboutness.ingest.bag_of_words.terms import analysed_terms
from aboutness.ingest.classifier.report import opening
from aboutness.ingest.classifier.supervision import Seeds
from aboutness.ingest.meaning.features import TextFeatures
from aboutness.mappings.document import Document
from aboutness.progress import Progress

UNLABELLED = [replace(story, labels=()) for story in TRAINING]
EXPECTED = [list(story.labels) for story in UNSEEN]
NAMES = dict.fromkeys(TOPICS, Seeds())
STRANGERS = [
    Document(f"stranger-{n}", "", (text,))
    for n, text in enumerate(
        [
            "Cream the butter and sugar, beat in the eggs, fold in the flour and bake the cake for an hour.",
            "What is the weather in Paris?",
            "She practises the violin every evening before her lesson.",
            "Press the reset button, then reinstall the printer driver.",
        ]
    )
]
RECIPES = [
    Document(
        f"recipe-{first}-{second}", "", (f"Whisk the {first} with the {second}, and bake until golden.",)
    )
    for first in ("butter", "eggs", "cream", "sugar", "honey")
    for second in ("almonds", "cinnamon", "cocoa", "raisins", "vanilla")
]


class Notes(Progress, list):
    note = list.append


def first_labelled(count):
    return TRAINING[:count] + UNLABELLED[count:]


def found_as(label, classifier):
    return {
        story.id for story, own in zip(UNSEEN, labels_of(classifier, UNSEEN), strict=True) if own == [label]
    }


def members(topic):
    return {story.id for story in UNSEEN if topic in story.labels}


@pytest.fixture(scope="module", params=["names", "one example", "labels"])
def classifier(request):
    documents = {"names": UNLABELLED, "one example": first_labelled(6), "labels": TRAINING}[request.param]
    return learned_from(documents, NAMES if request.param == "names" else None).classifier


def test_unseen_documents_get_their_class_however_little_was_given(classifier):
    assert labels_of(classifier, UNSEEN) == EXPECTED


def test_a_document_unlike_any_class_gets_no_label(classifier):
    assert labels_of(classifier, STRANGERS) == [None] * len(STRANGERS)


def test_a_short_text_in_other_words_keeps_its_label(classifier):
    texts = ["The goalkeeper saved a penalty in the final.", "OPEC cut its output of crude oil."]
    assert labels_of(classifier, [Document("", "", (text,)) for text in texts]) == [["sport"], ["energy"]]


def test_the_words_that_hardly_counted_are_not_said_to_have_decided(classifier):
    analysis = reader().analyser.analyse([Document("", "", ("The goalkeeper is in a final.",))])
    features = TextFeatures.of(analysis, reader().statistics)
    ((prediction,),) = classifier.explain(analysed_terms(analysis), features, "en")
    assert prediction.terms and not {"the", "in", "a"} & set(prediction.terms)


def test_a_text_is_shown_without_its_markup():
    assert opening("<p>HANSON &lt;HAN> BIDS\n FOR A&amp;P</p>", 40) == "HANSON <HAN> BIDS FOR A&P"


def test_scores_do_not_depend_on_the_batch(classifier):
    documents = UNSEEN[:8] + STRANGERS
    assert scores_of(classifier, documents) == [scores_of(classifier, [one])[0] for one in documents]


@pytest.mark.parametrize("documents, seeds", [(UNLABELLED, NAMES), (first_labelled(18), None)])
def test_a_group_of_strangers_in_the_collection_gets_no_label(documents, seeds):
    classifier = learned_from(documents + RECIPES, seeds).classifier
    assert labels_of(classifier, RECIPES) == [None] * len(RECIPES)
    assert labels_of(classifier, UNSEEN) == EXPECTED


def test_learning_does_not_depend_on_the_number_of_cores():
    class Threads(Progress, set):
        def advance(self, count=1):
            self.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    with threadpool_limits(2, "blas"):
        learned_from(UNLABELLED, NAMES, progress=(threads := Threads()))
    assert threads == {1}


def test_a_description_stands_in_for_a_name_that_says_nothing():
    seeds = {name: Seeds() for name in TOPICS if name != "health"} | {
        "7": Seeds(description="doctors, disease")
    }
    assert found_as("7", learned_from(UNLABELLED, seeds).classifier) == members("health")


def test_labels_outweigh_misleading_names():
    swapped = dict(zip(TOPICS, reversed(TOPICS), strict=True))
    documents = [replace(one, labels=tuple(map(swapped.get, one.labels))) for one in first_labelled(18)]
    assert labels_of(learned_from(documents).classifier, UNSEEN) == [[swapped[one]] for (one,) in EXPECTED]


def test_a_class_with_only_a_name_holds_its_own_among_labelled_ones():
    documents = [replace(one, labels=()) if "space" in one.labels else one for one in TRAINING]
    assert labels_of(learned_from(documents, {"space": Seeds()}).classifier, UNSEEN) == EXPECTED


@pytest.mark.parametrize("names", [["sport"], ["sport", "health"]])
def test_a_few_names_leave_the_rest_of_the_collection_unlabelled(names):
    classifier = learned_from(UNLABELLED, dict.fromkeys(names, Seeds())).classifier
    assert labels_of(classifier, UNSEEN) == [own if own[0] in names else None for own in EXPECTED]


@pytest.mark.parametrize("left_out", [["space"], ["finance", "farming"]])
def test_the_class_other_takes_the_subjects_that_the_names_leave_out(left_out):
    seeds = {name: Seeds() for name in [*TOPICS, "Other"] if name not in left_out}
    classifier = learned_from(UNLABELLED, seeds).classifier
    assert labels_of(classifier, UNSEEN) == [None if own[0] in left_out else own for own in EXPECTED]


def test_subjects_that_are_clearly_left_out_get_no_label_unasked():
    names, notes = ["finance", "farming", "health"], Notes()
    classifier = learned_from(UNLABELLED, dict.fromkeys(names, Seeds()), progress=notes).classifier
    assert labels_of(classifier, UNSEEN) == [own if own[0] in names else None for own in EXPECTED]
    assert "leave subjects out" in notes[0]


@pytest.mark.parametrize("names", [["sport", "health"], ["sport", "health", "space", "energy"], list(TOPICS)])
def test_one_correction_does_not_outweigh_the_names(names):
    """Not even a wrong one."""
    row = next(row for row, story in enumerate(TRAINING) if "finance" in story.labels)
    documents = [replace(one, labels=("sport",) * (n == row)) for n, one in enumerate(TRAINING)]
    classifier = learned_from(documents, dict.fromkeys(names, Seeds()), {row: ()}).classifier
    found = dict(zip((story.labels[0] for story in UNSEEN), labels_of(classifier, UNSEEN), strict=True))
    assert found_as("sport", classifier) >= members("sport")
    assert all(found[topic] == ([topic] if topic in names else None) for topic in set(TOPICS) - {"finance"})


def test_seeds_that_match_nothing_are_noted():
    seeds, notes = NAMES | {"knitting": Seeds(), "energy": Seeds(["crude oil", "whale song"])}, Notes()
    classifier = learned_from(UNLABELLED, seeds, progress=notes).classifier
    assert labels_of(classifier, UNSEEN) == EXPECTED
    assert classifier.labels == sorted(TOPICS)
    assert "'whale song'" in notes[0] and "'knitting'" in notes[1]
    with pytest.raises(InputError, match="No document is about 'knitting'"):
        learned_from(UNLABELLED, {"knitting": Seeds()})


@pytest.mark.parametrize("name", ["other", "zzxqy", "cooking"])
def test_a_name_that_only_a_stray_document_is_near_takes_none(name):
    documents, notes = [*UNLABELLED, Document("stray", "", ("Baking",))], Notes()
    assert learned_from(documents, NAMES | {name: Seeds()}, progress=notes).classifier.labels == sorted(
        TOPICS
    )
    assert repr(name) in notes[0]


def test_probabilities_match_how_often_noisy_labels_are_right():
    chance = np.random.default_rng(0)
    noisy = [
        replace(one, labels=(str(chance.choice(list(TOPICS))),)) if n % 5 == 0 else one
        for n, one in enumerate(STORIES)
    ]
    agreeing = np.mean([one.labels == other.labels for one, other in zip(noisy, STORIES, strict=True)])
    assert learned_from(noisy).probabilities.max(axis=1).mean() == pytest.approx(agreeing, abs=0.05)


def test_a_least_confidence_drops_only_the_less_likely_labels():
    classifier = learned_from(UNLABELLED, NAMES).classifier
    scores = scores_of(classifier, UNSEEN)
    least = sorted(max(own.values()) for own in scores)[len(scores) // 2]
    expected = [own if max(own.values()) >= least else {} for own in scores]
    assert scores_of(replace(classifier, min_confidence=least), UNSEEN) == expected != scores
