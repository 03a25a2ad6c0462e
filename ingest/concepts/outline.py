"""A tree while it is being grown, and all that is known of the sample that it is grown from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import Array
from ..corpus.curator import Curator
from ..corpus.surface_forms import SurfaceForms
from ..meaning.space import SemanticSpace
from ..meaning.vectors import Sparse, sparse_rows, unit
from ..text.analysis import Analyser
from .naming import Namer
from .pool import TermPool
from .sample import FEW_DOCUMENTS, SubjectSample
from .synonyms import Synonyms


@dataclass(eq=False)
class Branch:
    key: int
    form: str
    regions: list[Array] = field(default_factory=list)
    """Groups of sampled documents that are under it by their meaning, and under none of its children.
    A term has none."""
    children: list["Branch"] = field(default_factory=list)
    synonyms: dict[int, str] = field(default_factory=dict)
    id: int | None = None
    """The one that it had in an earlier tree."""
    is_kept: bool = False
    """Whether it stands as it did there. It then needs fewer documents, so that it does not come and go."""
    is_pinned: bool = False
    """Whether an editor's work rests on it. It then needs no documents at all."""
    is_closed: bool = False
    """Whether it may get no new child."""

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def members(self) -> Array:
        regions = [region for branch in self.walk() for region in branch.regions]
        return np.sort(np.concatenate([np.zeros(0, np.int64), *regions]))

    @property
    def keys(self) -> set[int]:
        return {self.key, *self.synonyms}


class PlacedSample:
    """A sample in a space of its own, with the terms that could name its parts."""

    def __init__(
        self, sample: SubjectSample, forms: SurfaceForms, analyser: Analyser, curator: Curator
    ) -> None:
        self.sample, self.language, self.is_english = sample, analyser.code, analyser.code == "en"
        self.space = SemanticSpace.fit(sample.features, analyser.code)
        self.vectors = self.space.embed(sample.features)
        self.pool = TermPool.of(sample, curator.forms.over(forms), analyser)
        self.general = self.space.general(sample.features)
        self.namer = Namer(self.pool, sample.features, self.general, analyser, curator)
        self.contexts = unit(self.pool.subjects.T @ self.vectors.smoothed)
        """The direction of each term's documents."""
        self.synonyms = Synonyms(self.pool, self.contexts, analyser.language)

    def __len__(self) -> int:
        return len(self.sample)

    @property
    def has_broad_names(self) -> bool:
        """Headings need a language that has some, and more than a few documents to show their words."""
        return bool(self.namer.is_heading.any()) and len(self) >= FEW_DOCUMENTS

    def same_names(self, name: int) -> list[int]:
        """Of the namer's names: this one in each of its spellings, and its synonyms."""
        same, terms = self.namer.spellings(name), self.namer.terms
        return same + (self.synonyms.of(same[0], np.arange(terms)) if same[0] < terms else [])

    def grouped(self, groups: list[Array]) -> Array:
        """Each document's group, or -1, given the members of each."""
        group = np.full(len(self), -1)
        for number, members in enumerate(groups):
            group[members] = number
        return group

    def marked(self, sets: list[Array]) -> Sparse:
        """A row for each set of documents marks them. Sets may overlap."""
        documents, starts = np.concatenate([np.zeros(0, np.int64), *sets]), np.cumsum([0, *map(len, sets)])
        return sparse_rows(np.ones(len(documents), np.float32), documents, starts, len(self))
