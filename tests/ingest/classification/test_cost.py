"""What a reduced vocabulary costs in accuracy."""

from aboutness.ingest.classification.cost import LabelledWords


def test_a_vocabulary_costs_what_it_leaves_out(engine, trained):
    labelled = LabelledWords(engine, trained)
    assert labelled.accuracy() > 0.95 > labelled.accuracy(["crude oil", "bank"]) > labelled.accuracy([])
