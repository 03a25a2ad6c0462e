"""The contract with the engine: field names, JSON mappings, settings and stored formats."""

import json
from importlib.resources import files
from typing import Any

Json = dict[str, Any]

ROOT = "about"
KEYPHRASES = "about.keyphrases"
CONCEPTS = "about.concepts"
CONCEPT_PATHS = "about.concept_paths"
CONCEPT_IDS = "about.concept_ids"
COHERENCE = "about.coherence"
VOCABULARY = "about.vocabulary"
LABELS = "about.labels"
LABEL_SCORES = "about.label_scores"
CLUSTER = "about.cluster"
CLUSTER_ID = "about.cluster_id"
LANGUAGE = "about.language"
FINGERPRINT = "about.fingerprint"

# The fingerprint that the ingest pipeline gives a document that still needs its fields.
PENDING = "pending"

PATH_SEPARATOR = " > "

# A document is unsure if its best label is less likely than this, unless the user says otherwise.
UNSURE_BELOW = 0.6

# The version of everything stored in the engine: fields, state and model parts.
FORMAT = 2


def template(name: str) -> Json:
    """A fresh copy of one of the JSON files in this folder."""
    return json.loads(files(__name__).joinpath(f"{name}.json").read_bytes())
