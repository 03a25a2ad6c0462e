"""For each correctable field: what a value stands for in a model, and how it is added or taken out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...mappings import PATH_SEPARATOR, Json
from ...mappings.concepts import Concept, ConceptLookup
from ...mappings.corrections import Correction
from ..concepts.curated import CuratedTree
from ..corpus.label_names import label_key
from ..keyphrases.extractors import RankerExtractor

_CERTAIN = 1.0
_REMEMBERED_PHRASES = 200_000


@dataclass(frozen=True)
class SpelledPhrase:
    key: int | str
    """The same for all its spellings."""
    form: str
    """As the collection writes it, or else as it was given."""
    is_blocked: bool


class KeyphraseValues:
    """Phrases go by their keys, so a correction holds when a refit or an alias changes a spelling."""

    def __init__(self, ranker: RankerExtractor) -> None:
        self._ranker = ranker
        self._known: dict[str, SpelledPhrase] = {}

    def look_up(self, phrases: Iterable[str]) -> dict[str, SpelledPhrase]:
        """Many phrases cost hardly more than one, so a caller names all that it will ask about."""
        known = self._known if len(self._known) < _REMEMBERED_PHRASES else {}
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]:
            curator, keys = self._ranker.finder.curator, self._ranker.finder.keys(new)
            forms = zip(curator.forms.at(keys), self._ranker.terms.forms.at(keys), strict=True)
            rows = zip(new, keys.tolist(), forms, curator.is_blocked(keys).tolist(), strict=True)
            for phrase, key, (given, usual), is_blocked in rows:
                worded = SpelledPhrase(key, given or usual or phrase, is_blocked)
                known[phrase] = (
                    worded if key >= 0 else SpelledPhrase(phrase.casefold(), phrase, is_blocked=False)
                )
        self._known = known
        return known

    def term(self, phrase: str) -> SpelledPhrase:
        return self._known.get(phrase) or self.look_up([phrase])[phrase]

    def has(self, about: Json, correction: Correction) -> bool:
        return self.term(correction.value).key in (self.term(one).key for one in about.get("keyphrases", ()))

    def value_now(self, about: Json, correction: Correction) -> str:
        term = self.term(correction.value)
        return next((one for one in about.get("keyphrases", ()) if self.term(one).key == term.key), term.form)

    def apply(self, about: Json, corrections: Sequence[Correction]) -> None:
        scored = list(zip(about["keyphrases"], about["keyphrase_scores"], strict=True))
        # A published method's scores can be above 1.
        best = max([_CERTAIN, *about["keyphrase_scores"]])
        own = {self.term(phrase).key: phrase for phrase, _ in scored}
        judged = {self.term(one.value).key: (self.term(one.value), one.is_added) for one in corrections}
        added = [
            own.get(key, term.form)
            for key, (term, is_added) in judged.items()
            if is_added and not term.is_blocked
        ]
        scored = [(phrase, best) for phrase in added] + [
            pair for pair in scored if self.term(pair[0]).key not in judged
        ]
        about["keyphrases"], about["keyphrase_scores"] = ([pair[n] for pair in scored] for n in range(2))


class ConceptValues:
    """A concept goes by its id, and by its names once that is gone."""

    def __init__(self, tree: CuratedTree, keyphrases: KeyphraseValues) -> None:
        self.lookup = ConceptLookup(map(Concept.from_json, tree.to_json()))
        dropped = (node for node in tree.graph.nodes if node.successor is None)
        self._dropped = {name for node in dropped for name in (node.id, node.label)}
        self._keyphrases = keyphrases

    def places(self, correction: Correction) -> list[Concept]:
        """Where its concept stands in today's tree."""
        label = correction.value.rpartition(PATH_SEPARATOR)[2]
        for name in (correction.concept_id, correction.value, label):
            if len(ids := {concept.id for concept in self.named(name)}) == 1:
                return self.named(ids.pop())
        return []

    def named(self, name: str) -> list[Concept]:
        return [self.lookup.by_path[path] for path in self.lookup.paths(name)]

    def has(self, about: Json, correction: Correction) -> bool:
        return any(place.path in about.get("concept_paths", ()) for place in self.places(correction))

    def value_now(self, about: Json, correction: Correction) -> str:
        paths = [place.path for place in self.places(correction) or self._outlived(correction)]
        return paths[0] if paths and correction.value not in paths else correction.value

    def apply(self, about: Json, corrections: Sequence[Correction], most: int | None = None) -> None:
        """A rejected concept takes those below it along."""
        written = [
            self.lookup.by_path[path] for path in about["concept_paths"] if path in self.lookup.by_path
        ]
        own = {
            one.id: self.named(one.id) for label in about["concepts"] for one in written if one.label == label
        }
        added: dict[str, list[Concept]] = {}
        for correction in corrections:
            if not (places := self.places(correction) or self._outlived(correction)):
                continue
            if correction.is_added:
                added[places[0].id] = places
                continue
            for held in (own, added):
                for id in [id for id in held if places[0].id in (one.id for one in self._lineage(held[id]))]:
                    del held[id]
        kept = list((added | own).values())[:most]
        lineage = [one for places in kept for one in self._lineage(places)]
        about["concepts"] = list(dict.fromkeys(places[0].label for places in kept))
        about["concept_paths"] = sorted({one.path for one in lineage})
        if "concept_ids" in about:
            about["concept_ids"] = sorted({one.id for one in lineage})

    def _outlived(self, correction: Correction) -> list[Concept]:
        """A concept that a refit did not find again stays on the document, under its nearest ancestor."""
        *above, label = correction.value.split(PATH_SEPARATOR)
        if self._dropped & {correction.concept_id, *above, label} or self._keyphrases.term(label).is_blocked:
            return []
        stems = (PATH_SEPARATOR.join(above[:end]) for end in range(len(above), 0, -1))
        parent = next((stem for stem in stems if stem in self.lookup.by_path), None)
        path = PATH_SEPARATOR.join(filter(None, (parent, label)))
        return [Concept(correction.concept_id, label, path, parent, documents=0)]

    def _lineage(self, places: Iterable[Concept]) -> list[Concept]:
        """These places, and all above them."""
        found = list(places)
        for concept in found:
            if concept.parent in self.lookup.by_path:
                found.append(self.lookup.by_path[concept.parent])
        return found


class LabelValues:
    def __init__(self, report: Json) -> None:
        """`report` is that of the last training, if there was one."""
        names = [*report.get("seeds", ()), *(one["label"] for one in report.get("classes", ()))]
        self.classes: dict[str, str] = {label_key(name): name.strip() for name in names}
        """Those that were learned, and those that were named but have no documents, as "other" has none."""
        self.is_single = report.get("multi_label") is False
        """Whether a document has one class, so that an added label takes the place of the predicted one."""

    def spelled(self, label: str) -> str:
        return self.classes.get(label_key(label), label)

    def has(self, about: Json, correction: Correction) -> bool:
        return self.spelled(correction.value) in about.get("labels", ())

    def value_now(self, about: Json, correction: Correction) -> str:
        return self.spelled(correction.value)

    def apply(self, about: Json, corrections: Sequence[Correction]) -> None:
        predicted, scores = about.pop("labels", []), about.pop("label_scores", None)
        judged = {self.spelled(one.value): one.is_added for one in corrections}
        added = [label for label, is_added in judged.items() if is_added]
        kept = [
            n for n, label in enumerate(predicted) if label not in judged and not (added and self.is_single)
        ]
        if added or kept:
            about["labels"] = added + [predicted[n] for n in kept]
            # A classifier from release 0.1.0 gives no probabilities.
            if scores or not kept:
                about["label_scores"] = [_CERTAIN] * len(added) + [scores[n] for n in kept]
