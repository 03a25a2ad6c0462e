"""The names and versions of the parts of a store. Both are part of the stored format."""

from ..errors import InputError

# The model. A refit replaces all of these together.
SETTINGS = "settings"
LEARNED = "learned"
CONCEPTS = "concepts"
OVERVIEW = "overview"

# JSON: the version of everything that the analysis depended on when the model was fitted.
ANALYSIS = "analysis"

# Attachments, which outlive refits.
CLASSIFIER = "classifier"
CLUSTERS = "clusters"

# JSON, which the plugin reads: {class: {"bias": number, "clauses": [[field, term, within, weight], ...]}}
# The term must be among the field's first `within` words, or with 0 anywhere in it.
CLASS_QUERIES = "class-queries"

# JSON: how well the classes were learned, and the labels that the classifier doubts.
TRAINING_REPORT = "training-report"

FIRST_VERSION = 1

# A part's version goes up when an earlier release would misread it. A key that can be ignored is no reason.
VERSIONS = {
    SETTINGS: 1,
    LEARNED: 1,
    CONCEPTS: 1,
    OVERVIEW: 1,
    ANALYSIS: 1,
    CLASSIFIER: 1,
    CLUSTERS: 1,
    CLASS_QUERIES: 1,
    TRAINING_REPORT: 1,
}


def no_classifier(index: str) -> InputError:
    return InputError(f"{index} has no classifier. Run `aboutness train {index} --label-field FIELD`.")
