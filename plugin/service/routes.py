"""The routes that search. None of them writes to the engine."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from ...mappings import UNSURE_BELOW, Json
from ...mappings.limits import ID_BYTES, INDEX_NAME_BYTES
from ..collection import PAGE_SIZE, SIMILAR, SUGGESTIONS, Collection, Results
from ..counts.languages import ALL_LANGUAGES
from ..counts.values import Bin, Value
from ..exploring.overview import Coverage
from ..exploring.similar import Similar
from ..exploring.suggestions import Suggestion
from ..requests.facet_kinds import FACETS, Confidence, Facet
from ..trends.calendar import Dates
from .replies import in_time, problems, respond

MOST_CHOICES = 30
MOST_HITS = 100
MOST_SUGGESTED = 50
MOST_VALUES = 10_000
QUERY_CHARACTERS = 300
PREFIX_CHARACTERS = 100
NAME_CHARACTERS = 300


NO_DOCUMENT = "There is no document with that id. It may have been deleted."


def _choices(description: str) -> Any:
    return Field([], max_length=MOST_CHOICES, description=f"{description} Repeat it for any of several.")


def date_parameter(description: str) -> Any:
    return Field(None, max_length=NAME_CHARACTERS, description=description)


class SelectionParameters(BaseModel):
    concept: list[str] = _choices("A concept's path, id or label.")
    keyphrase: list[str] = _choices("A keyphrase.")
    label: list[str] = _choices("A predicted class.")
    cluster: list[str] = _choices("A cluster's name.")
    language: list[str] = _choices("A code such as `de`, or `all` to list every language's values together.")
    confidence: list[str] = _choices("`sure`, `unsure` or `unlabelled`.")
    unsure_below: float = Field(
        UNSURE_BELOW, ge=0, le=1, description="A document is unsure if no label has this probability."
    )
    keyphrase_match: Literal["any", "all"] = Field(
        "any", description="With `all`, a document must have every keyphrase that is selected."
    )
    min_coherence: float = Field(
        0, ge=0, le=1, description="Leaves out documents that fit the collection less."
    )
    max_coherence: float = Field(1, ge=0, le=1, description="Leaves out documents that fit it more.")
    since: str | None = date_parameter("The first day, month, year or moment, such as 2024-03-31.")
    until: str | None = date_parameter("The last. A day, month or year is included whole.")
    date_field: str | None = date_parameter("The field with the dates. By default, the likeliest.")
    time_zone: str | None = date_parameter(
        "Where days begin, such as Europe/Paris or -05:00. By default, UTC."
    )

    def selection(self) -> Json:
        """As `Collection.search` takes it."""
        return {
            "selected": {facet.name: getattr(self, facet.name) for facet in FACETS},
            "coherence": (self.min_coherence, self.max_coherence),
            "dates": Dates(self.since, self.until, self.date_field, self.time_zone),
            "facets": list(map(self._adjusted, FACETS)),
        }

    def _adjusted(self, facet: Facet) -> Facet:
        if isinstance(facet, Confidence):
            return replace(facet, unsure_below=self.unsure_below)
        return replace(facet, match=self.keyphrase_match) if facet.name == "keyphrase" else facet


class Words(BaseModel):
    q: str = Field(
        "", max_length=QUERY_CHARACTERS, description="Words that must all occur. There is no query syntax."
    )


class _Prefix(BaseModel):
    q: str = Field("", max_length=PREFIX_CHARACTERS, description="What has been typed so far.")


class SearchParameters(SelectionParameters, Words):
    page: int = Field(1, ge=1, description="From 1.")
    size: int = Field(PAGE_SIZE, ge=0, le=MOST_HITS, description="Hits a page.")
    values: int | None = Field(
        None, ge=1, le=MOST_VALUES, description="The most concepts, labels and clusters to list."
    )
    added: bool = Field(False, description="Also counts the results that selecting each value would add.")

    def _adjusted(self, facet: Facet) -> Facet:
        size = self.values if self.values and facet.name != "keyphrase" else facet.size
        return replace(super()._adjusted(facet), size=size, count_added=self.added)


class SuggestParameters(SelectionParameters, _Prefix):
    size: int = Field(SUGGESTIONS, ge=1, le=MOST_SUGGESTED, description="The most to return.")


class SimilarParameters(BaseModel):
    id: str = Field(min_length=1, max_length=ID_BYTES, description="A hit's id.")
    index: str | None = Field(None, max_length=INDEX_NAME_BYTES, description="Its index, behind an alias.")
    size: int = Field(SIMILAR, ge=0, le=MOST_SUGGESTED, description="The most to return.")
    q: str = Field("", max_length=QUERY_CHARACTERS, description="Words to mark in the document.")


@dataclass
class Overview:
    index: str
    documents: int
    unenriched: int
    """Documents that have no fields yet, and so are in none of the other counts."""
    concepts: list[Value]
    coherence: list[Bin]
    vocabulary: Json
    languages: list[Value]
    """Those that have a model, commonest first. An index of 0.1.0 has none."""
    language: str | None
    """Whose concepts these are, if there are several: a code or "all"."""
    is_editable: bool
    """Whether the service has an editors' token."""


Language = Annotated[
    str | None,
    Query(max_length=NAME_CHARACTERS, description="Whose tree: a code or `all`. By default, the commonest."),
]


def searching(collection: Collection, *, is_editable: bool) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/search", response_model=Results)
    @in_time
    def search(given: Annotated[SearchParameters, Query()]) -> Response:
        """A page of hits with every facet. Values of one facet widen the results; facets narrow them."""
        return respond(collection.search(given.q, page=given.page, size=given.size, **given.selection()))

    @router.get("/concepts", response_model=list[Value])
    @in_time
    def concepts(language: Language = None) -> Response:
        """The whole concept tree, with counts."""
        return respond(collection.tree(language or None))

    @router.get("/suggest", response_model=list[Suggestion])
    @in_time
    def suggest(given: Annotated[SuggestParameters, Query()]) -> Response:
        """Concepts and keyphrases that complete some text, counted within the selection."""
        return respond(collection.suggest(given.q, given.size, **given.selection()))

    @router.get("/similar", response_model=Similar, responses=problems({404: "There is no such document."}))
    @in_time
    def similar(given: Annotated[SimilarParameters, Query()]) -> Response:
        """A document, and those most like it."""
        if found := collection.similar(given.id, size=given.size, index=given.index, query=given.q):
            return respond(found)
        raise HTTPException(404, NO_DOCUMENT)

    @router.get("/overview", response_model=Overview)
    @in_time
    def overview(language: Language = None) -> Response:
        """The collection at a glance: its concepts, its coherence and its vocabulary."""
        covered, modelled, language = collection.coverage(), collection.languages(), language or None
        tree, vocabulary = collection.tree(language), collection.vocabulary(language)
        counts, sizes = collection.search(size=0), (covered.documents, covered.documents - covered.enriched)
        languages = [value for value in counts.facets["language"] if value.value in modelled]
        usual = ALL_LANGUAGES if collection.has_one_tree() else modelled[0]
        shown = (language or usual) if len(modelled) > 1 else None
        return respond(
            Overview(
                collection.index, *sizes, tree, counts.coherence, vocabulary, languages, shown, is_editable
            )
        )

    @router.get("/status", response_model=Coverage)
    @in_time
    def status() -> Response:
        """The model's version, and how many of the documents are enriched."""
        return respond(collection.coverage())

    return router
