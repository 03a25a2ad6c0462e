"""The routes that correct one document."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from ....errors import InputError
from ....mappings.corrections import KINDS, Verdict
from ....mappings.limits import ID_BYTES, INDEX_NAME_BYTES
from ..access import EDITING
from ..replies import problems, respond
from .editors import DocumentEditor, Signed
from .scope import EditorScope

MOST_VERDICTS = 200

_WRITTEN = {"keyphrases": "keyphrases", "concepts": "concept_paths", "labels": "labels"}


class DocumentParameters(BaseModel):
    id: str = Field(min_length=1, max_length=ID_BYTES, description="A hit's id.")
    index: str | None = Field(None, max_length=INDEX_NAME_BYTES, description="Its index, behind an alias.")
    routing: str | None = Field(
        None, max_length=ID_BYTES, description="If another document has its id. Empty for none."
    )


class ValueVerdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    field: Literal["keyphrases", "concepts", "labels"]
    value: str
    is_added: bool | None = Field(
        description="True accepts or adds it, false rejects it, and null withdraws."
    )


class DocumentVerdicts(Signed, DocumentParameters):
    verdicts: list[ValueVerdict] = Field(min_length=1, max_length=MOST_VERDICTS)
    new_classes: bool = Field(False, description="Whether a label may start a class.")


@dataclass
class JudgedValue:
    value: str
    """Of a concept, its path."""
    is_added: bool | None
    """What an editor has said of it, if anything."""
    score: float | None = None
    """Of a predicted label, its probability."""


@dataclass
class DocumentValues:
    revision: int
    """To send as `base`. After a correction, it is that of the correction."""
    values: dict[str, list[JudgedValue]]
    """By field: what the document has, and then what was rejected."""
    choices: dict[str, list[str]]
    """The concepts and labels that can be added."""


def document_routes(editor: DocumentEditor, scope: EditorScope) -> APIRouter:
    router = APIRouter(prefix=EDITING, responses=problems({404: "There is no such document."}))

    def read(address: DocumentParameters) -> Any:
        hit = scope.find(address.id, address.index, address.routing)
        return editor.document(address.id, hit["_index"], hit.get("_routing", ""))

    def judged(document: Any, revision: int) -> DocumentValues:
        concepts = scope.collection.model().concepts_in(document.about.get("language"))
        choices = {"concepts": list(concepts.by_path), "labels": scope.classes()}
        return DocumentValues(revision, {field: _judged_values(document, field) for field in KINDS}, choices)

    @router.get("/document", response_model=DocumentValues)
    def document(address: Annotated[DocumentParameters, Query()]) -> Response:
        """A document's keyphrases, concepts and labels, with what editors have said of each."""
        revision = scope.log.revision()  # First, so that a correction made meanwhile is a conflict.
        return respond(judged(read(address), revision))

    @router.post("/document", response_model=DocumentValues)
    def correct(given: DocumentVerdicts) -> Response:
        """Accepts, rejects or adds values. The document is written before this answers."""
        before = read(given)
        if scope.is_confined:
            _refuse_outside_values(given.verdicts, judged(before, given.base))
        verdicts = [
            Verdict(given.id, one.field, one.value, one.is_added, before.index, before.routing or "")
            for one in given.verdicts
        ]
        corrected = editor.correct(
            verdicts, base=given.base, author=given.author, new_classes=given.new_classes
        )
        return respond(judged(corrected.documents[0], corrected.revision or given.base))

    return router


def _judged_values(document: Any, field: str) -> list[JudgedValue]:
    said = {one.value: one.is_added for one in document.corrections if one.field == field}
    written = document.about.get(_WRITTEN[field]) or []
    scores = dict(zip_longest(written, document.about.get("label_scores") or [])) if field == "labels" else {}
    return [
        JudgedValue(value, said.get(value), None if value in said else scores.get(value))
        for value in dict.fromkeys([*written, *said])
    ]


def _refuse_outside_values(verdicts: list[ValueVerdict], shown: DocumentValues) -> None:
    """Looking a name up in the whole model would tell what other documents are about."""
    for verdict in verdicts:
        if (choices := shown.choices.get(verdict.field)) is not None:
            own = [one.value for one in shown.values[verdict.field]]
            if verdict.value not in (*choices, *own):
                raise InputError(
                    f"No document of this alias has the {KINDS[verdict.field]} {verdict.value!r}. "
                    "Give one that it lists, exactly."
                )
