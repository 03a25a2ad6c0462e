"""The signs that a text is not worded as the members of the classes are."""

import numpy as np
import pytest
from classifying import TRAINING, UNSEEN, reader

from aboutness.ingest.classifier.usual import StrangerRule
from aboutness.ingest.classifier.wording import MemberWording, WordUse
from aboutness.mappings.document import Document


def use_of(documents):
    return WordUse.of([reader().read(documents)[0]])


def signs(texts, language="en"):
    wording, _ = MemberWording.fit(use_of(TRAINING), language)
    return wording.signs(use_of([Document("", "", (text,)) for text in texts]))


def test_common_words_that_no_member_uses_are_stranger_than_rare_ones():
    story = UNSEEN[0].texts[0]
    plain, jargon, chatty = signs(
        [story, f"{story} Zyzzyva quokka axolotl okapi.", f"{story} I love you too."]
    )
    assert chatty[0] > jargon[0] > plain[0]
    assert chatty[1] > plain[1] >= jargon[1]


def test_a_member_is_measured_as_a_later_document_like_it_would_be():
    _, left_out = MemberWording.fit(use_of(TRAINING), "en")
    later = signs([f"{story.title}. {story.texts[0]}" for story in UNSEEN])
    assert np.median(left_out[:, 0]) == pytest.approx(np.median(later[:, 0]), abs=0.5)


def test_in_a_language_with_no_list_of_frequencies_unused_words_are_still_strange():
    member, stranger = signs([UNSEEN[0].texts[0], "Whisk butter, sugar, eggs, flour, almonds."], "cy")[:, 0]
    assert stranger > member + 2


def test_only_many_labelled_documents_raise_the_limit():
    rule, odd = StrangerRule(np.ones(1), 1.0), np.full((300, 1), 3.0)
    assert rule.sparing(odd[:20]).marks(odd).all()
    assert not rule.sparing(odd).marks(odd).any()
    assert rule.sparing(0 * odd).limit == rule.limit
