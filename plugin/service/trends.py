"""The routes about dates."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from ..collection import Collection
from ..trends.comparison import TRENDS, Trends
from ..trends.stories import MOST_COMPARED
from ..trends.timeline import Timeline
from .replies import in_time, respond
from .routes import SelectionParameters, Words, date_parameter


class TimelineParameters(SelectionParameters, Words):
    pass


class TrendsParameters(TimelineParameters):
    baseline_since: str | None = date_parameter("Where the time to compare the period with starts.")
    size: int = Field(TRENDS, ge=1, le=MOST_COMPARED, description="The most stories in each list.")


def trending(collection: Collection) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/trends", response_model=Trends)
    @in_time
    def trends(given: Annotated[TrendsParameters, Query()]) -> Response:
        """The values whose share of the results rose or fell in a period: by default, the latest."""
        options = given.selection() | {"baseline_since": given.baseline_since, "size": given.size}
        return respond(collection.trends(given.q, **options))

    @router.get("/timeline", response_model=Timeline | None)
    @in_time
    def timeline(given: Annotated[TimelineParameters, Query()]) -> Response:
        """The results over time, whatever `since` and `until` are. It is null if the index has no dates."""
        return respond(collection.timeline(given.q, **given.selection()))

    return router
