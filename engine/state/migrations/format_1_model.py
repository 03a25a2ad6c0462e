"""Format 1 kept all that a model learned in one part. Format 2 has a part for each stage."""

import io
import json
from collections import defaultdict
from typing import Any

from .migration import Migration, Read

# The path of an array, or of a branch of them: the part that it goes to, and its path there.
# The first that matches counts, and what none matches was never read.
_MOVES = {
    "analyser": ("analyser", ""),
    "statistics": ("statistics", ""),
    "labels": ("terms", "forms"),
    "acronyms": ("terms", "acronyms"),
    "domain/words": ("terms", "domain/words"),
    "domain/coherence": ("terms", "domain/coherence"),
    "ranker": ("ranker", ""),
    "termhood/labels": ("termhood", "forms"),
    "termhood": ("termhood", ""),
    "topics/tree/labels": ("concept-tree", "tree/forms"),
    "topics/tree": ("concept-tree", "tree"),
    "topics/hints": ("concept-tree", "hints"),
    "topics/belonging/company": ("coherence", "word_standing"),
    "topics/belonging": ("coherence", ""),
    "vocabulary/labels": ("vocabulary", "forms"),
    "vocabulary": ("vocabulary", ""),
    "fields/title_words": ("title-words", ""),
    "fields/first_sentence_words": ("first-sentence-words", ""),
    "fields/domain_terms": ("domain-terms", ""),
    "fields/entities": ("entities", ""),
    "fields/categories": ("categories", ""),
}

# What the rows of the ranker's weights stood for, in their order.
_RANKER_FEATURES = """
    bias; count; count against highest; occurs once; times whole; share whole; share as tail;
    share of first word; share of last word; first word's count in document;
    last word's count in document; words' mean count in document; transition closeness; in title;
    words in title; first position; relative position; in first passage; in second passage; spread;
    1 words; 2 words; 3 words; over 4 words; last word's length; linked; compound word; numbered word;
    first word vague; last word vague; last word verbal; first word name; first word adjective;
    first word participle; first word verb; last word name; share capitalised; share in capitals;
    share in tables; opens passage; after noun; after adjective; after link; after number or mark;
    before link; before mark; before sentence end; before opening; idf; other documents;
    in no other document; whole elsewhere; in titles elsewhere; repeated elsewhere; domain coherence;
    first word's idf; last word's idf; words' mean idf; first word's zipf; last word's zipf;
    words' mean zipf; first word's burstiness; last word's burstiness; words' mean burstiness;
    share of first word in collection; share of last word in collection; opening prior; closing prior;
    alone prior; phrase prior
"""


def _stage_parts(read: Read) -> dict[str, bytes]:
    import numpy as np

    parts: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    names = [name.strip() for name in _RANKER_FEATURES.split(";")]
    parts["ranker"]["features"] = np.frombuffer(json.dumps(names, separators=(",", ":")).encode(), np.uint8)
    parts["analyser"]["hides_people"] = np.array(False)
    # Every entry of a thesaurus was preferred, however common.
    parts["statistics"]["widespread"] = np.array(np.inf)
    with np.load(io.BytesIO(read("learned") or b""), allow_pickle=False) as arrays:
        for path, array in arrays.items():
            if branch := next((old for old in _MOVES if f"{path}/".startswith(f"{old}/")), None):
                part, new = _MOVES[branch]
                parts[part][(new + path.removeprefix(branch)).lstrip("/")] = array
    # A concept's id was the key of its term, and it had no synonyms or related concepts.
    tree, nothing = parts["concept-tree"], np.frombuffer(b"[]", np.uint8)
    tree |= {"tree/ids": tree["tree/keys"], "tree/synonyms": nothing, "tree/related": nothing}
    # That was the term as aliases left it, whose key only the language tools can work out.
    tree["ids-under/json"] = np.frombuffer(json.dumps(_settings(read)["curation"]).encode(), np.uint8)
    if _settings(read)["keyphrases"] == "ranker":
        parts.pop("termhood", None)
    packed = {part: io.BytesIO() for part in parts}
    for part, file in packed.items():
        np.savez(file, allow_pickle=False, **parts[part])
    return {part: file.getvalue() for part, file in packed.items()}


def _analysis(read: Read) -> dict[str, bytes]:
    """What release 0.1.0 shipped. It did not note the versions of other packages."""
    record = {"text rules": "1", "ranker weights": "1"}
    if _settings(read)["language"] == "en":
        record |= {"English word lists": "1", "English tagger": "1"}
    return {"analysis": json.dumps(record).encode()}


def _settings(read: Read) -> dict[str, Any]:
    return json.loads(read("stored-settings") or b"")


MODEL_MIGRATIONS = [
    Migration("learned", tuple(dict.fromkeys(part for part, _ in _MOVES.values())), _stage_parts),
    # Made from the settings, so that `status` need not read the arrays.
    Migration("stored-settings", ("analysis",), _analysis),
]
