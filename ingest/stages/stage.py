"""What every stage of the model says about itself."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Generic, TypeVar, cast

from ...mappings import Json
from ...mappings.settings import Settings
from ...progress import Progress
from ..core.layout import Layout
from ..corpus.corpus import Corpus, sampled
from ..corpus.judged import JudgedDocument
from ..text.analysis import Analysis

T = TypeVar("T")
Learned = TypeVar("Learned")
Product = TypeVar("Product")

Columns = dict[str, list[Any]]
"""Fields by name, each with a value for every document of a batch. A value of None is not written."""

Precomputed = dict[str, Any]
"""Small results for one batch, by name, which hold for any copy of the model that gave them."""


class Memo:
    """Work that several stages need is done by the first that asks for it."""

    def __init__(self) -> None:
        self._done: dict[Hashable, Any] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._done

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._done:
            self._done[key] = work()
        return self._done[key]


class Batch(Memo):
    """Analysed documents on their way through the stages."""

    def __init__(self, analysis: Analysis, precomputed: Precomputed | None = None) -> None:
        super().__init__()
        self.analysis = analysis
        self.columns: Columns = {}
        self.precomputed = dict(precomputed or {})

    def precompute(self, name: str, work: Callable[[], T]) -> T:
        """As `once`, for work that `Stage.early_work` may have done already."""
        if name not in self.precomputed:
            self.precomputed[name] = work()
        return self.precomputed[name]

    def sample(self, share: float) -> "Batch":
        """Its documents that belong to a sample of this share of the collection."""
        return self if share >= 1 else self.once(share, lambda: Batch(sampled(self.analysis, share)))

    def abouts(self, names: Sequence[str]) -> list[Json]:
        """For each document, these fields as earlier stages filled them."""
        rows = zip(*(self.columns[name] for name in names), strict=True)
        return [
            {name: value for name, value in zip(names, row, strict=True) if value is not None} for row in rows
        ]


class Fitting(Memo):
    """One fit of a model to the documents of one language."""

    def __init__(
        self,
        corpus: Corpus,
        progress: Progress,
        keeps_subjects: bool = False,
        corrected: Sequence[JudgedDocument] = (),
    ) -> None:
        super().__init__()
        self.languages: Sequence[str] = ()
        """All that the model is being fitted for, the main one first."""
        self.corrected = corrected
        self.keeps_subjects = keeps_subjects
        self.corpus = corpus
        self.progress = progress


@dataclass(frozen=True)
class SharedPass(Generic[T, Learned]):
    """A fit that needs one look at each batch. `read` and `total` are pickled and sent to the workers."""

    read: Callable[[Batch], T]
    total: Callable[[list[T]], T]
    finish: Callable[[T], Learned]


@dataclass(frozen=True, eq=False)
class Stage(Generic[Learned, Product]):
    """One step of the model. What it learns is stored, and its product is made of that and the settings.

    A stage is a dataclass of what it needs: `settings`, or the `name` of an earlier stage for its product.
    """

    name: ClassVar[str]
    part: ClassVar[str] = ""
    """Where what it learns is stored, from `mappings.parts`. Empty if it learns nothing."""
    layout: ClassVar[Layout[Any]]
    fields: ClassVar[tuple[str, ...]] = ()
    """The fields that it fills. `mappings/about.json` maps each."""
    reads: ClassVar[tuple[str, ...]] = ()
    """The fields of earlier stages that it needs in order to fill its own. `fill` may also revise them."""
    optional: ClassVar[bool] = False
    """Whether a stored model may lack its part. It then fills nothing, and its product is None."""
    command: ClassVar[str] = ""
    """The command that learns it, if that is not the fit. Its part then outlives refits."""

    @classmethod
    def needs(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def prepare(cls, settings: Settings, progress: Progress) -> None:
        """Downloads what it needs before any text is read, and once rather than in every worker."""

    def shared_pass(self, fitting: Fitting, previous: Learned | None) -> SharedPass[Any, Learned] | None:
        """In place of `fit`. Neighbours in the list that give one are fitted in a single pass."""
        return None

    def fit(self, fitting: Fitting, previous: Learned | None) -> Learned:
        """`previous` is what it learned for the model that this one replaces."""
        raise NotImplementedError(f"The stage '{self.name}' has a part, so it needs a way to be fitted.")

    def early_work(self) -> Sequence[Callable[[Batch], object]]:
        """The steps of `fill` that need nothing which it learns. Workers do them while a fit is finishing."""
        return ()

    def spans_languages(self) -> bool:
        """Whether all languages share what it learns. The main one's stage is asked, and learns it."""
        return bool(self.command)

    @classmethod
    def load(cls, stored: bytes) -> Learned:
        return cls.layout.from_bytes(stored)

    def product(self, learned: Learned) -> Product:
        return cast(Product, learned)

    def exports(self, product: Product) -> dict[str, bytes]:
        """Further parts, which the search side reads."""
        return {}

    def reads_fields(self, product: Product) -> bool:
        """Whether `fill` needs its `reads` with this product."""
        return bool(self.reads)

    def fill(self, product: Product, batch: Batch) -> Columns:
        return {}
