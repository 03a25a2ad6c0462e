"""Which of the values that changed together names their story."""

import pytest

from aboutness.plugin import FACETS
from aboutness.plugin.trends.changes import ValueChange
from aboutness.plugin.trends.significance import Shares
from aboutness.plugin.trends.stories import gather


def rise(facet, value, before, now):
    (named,) = (one for one in FACETS if one.name == facet)
    return ValueChange(named, value, Shares(now, 500, before, 3000))


@pytest.mark.parametrize(
    ("before", "now", "name"),
    [
        pytest.param(54, 51, "Vardo", id="most of the change, and sharper"),
        pytest.param(20, 30, "Norway", id="sharper, but the lesser part"),
        pytest.param(120, 60, "Norway", id="most of the change, but milder"),
    ],
)
def test_a_concept_gives_way_to_the_narrower_one_behind_its_change(before, now, name):
    broad, narrow = rise("concept", "Norway", 130, 90), rise("concept", "Norway > Vardo", before, now)
    changes = [broad, narrow, rise("keyphrase", "Vardo", 40, 35), rise("keyphrase", "Norway", 66, 33)]
    [story] = gather(changes, {(broad, other): other.shares.count for other in changes[1:]})
    assert story.lead.label == name
    assert {story.lead, *story.variants} == set(changes)


def test_a_narrower_concept_in_another_story_leaves_the_name_alone():
    storm, narrow = rise("keyphrase", "storm", 0, 60), rise("concept", "Norway > Vardo", 54, 70)
    broad, ferry = rise("concept", "Norway", 130, 110), rise("keyphrase", "ferry", 1, 10)
    stories = gather([storm, broad, narrow, ferry], {(storm, narrow): 40, (broad, ferry): 10})
    assert [(story.lead, story.variants) for story in stories] == [(storm, [narrow]), (broad, [ferry])]
