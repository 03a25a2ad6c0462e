"""The names and versions of the parts of a store. Both are part of the stored format."""

from ..errors import InputError

# The model. A refit replaces all of these together.
SETTINGS = "settings"
CONCEPTS = "concepts"
OVERVIEW = "overview"

# Arrays: what each stage of the model learned. Its `layout` names them.
ANALYSER = "analyser"
STATISTICS = "statistics"
ENCODER = "encoder"
TERMS = "terms"
RANKER_WEIGHTS = "ranker"
TERMHOOD = "termhood"
CONCEPT_TREE = "concept-tree"
PRECEDENTS = "precedents"
COHERENCE = "coherence"
VOCABULARY = "vocabulary"
TITLE_WORDS = "title-words"
FIRST_SENTENCE_WORDS = "first-sentence-words"
DOMAIN_TERMS = "domain-terms"
ENTITIES = "entities"
CATEGORIES = "categories"

# JSON: the version of everything that the analysis depended on when the model was fitted.
ANALYSIS = "analysis"

# JSON: the model's `Languages`. Each but the main one has its parts under names such as `statistics@de`.
LANGUAGES = "languages"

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
    ANALYSER: 1,
    STATISTICS: 1,
    ENCODER: 1,
    TERMS: 1,
    RANKER_WEIGHTS: 1,
    TERMHOOD: 1,
    CONCEPT_TREE: 1,
    PRECEDENTS: 1,
    COHERENCE: 1,
    VOCABULARY: 1,
    TITLE_WORDS: 1,
    FIRST_SENTENCE_WORDS: 1,
    DOMAIN_TERMS: 1,
    ENTITIES: 1,
    CATEGORIES: 1,
    CONCEPTS: 1,
    OVERVIEW: 1,
    ANALYSIS: 1,
    LANGUAGES: 1,
    CLASSIFIER: 1,
    CLUSTERS: 1,
    CLASS_QUERIES: 1,
    TRAINING_REPORT: 1,
}


def no_classifier(index: str) -> InputError:
    return InputError(f"{index} has no classifier. Run `aboutness train {index} --label-field FIELD`.")
