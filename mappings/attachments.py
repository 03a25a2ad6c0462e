"""The names of what is stored beside a model and outlives its refits."""

from ..errors import InputError

CLASSIFIER = "classifier"
CLUSTERS = "clusters"

# JSON, which the plugin reads: {class: {"bias": number, "clauses": [[field, term, within, weight], ...]}}
# The term must be among the field's first `within` words, or with 0 anywhere in it.
CLASS_QUERIES = "class-queries"

# JSON: how well the classes were learned, and the labels that the classifier doubts.
TRAINING_REPORT = "training-report"


def no_classifier(index: str) -> InputError:
    return InputError(f"{index} has no classifier. Run `aboutness train {index} --label-field FIELD`.")
