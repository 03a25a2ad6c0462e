"""`--in-place` and `--into` for the commands that build on an enrichment."""

from typing import Any

from ..engine.connection import Engine
from ..engine.state.store import Store
from ..progress import Progress


def enriched(
    engine: Engine,
    index: str,
    in_place: bool,
    into: str | None,
    progress: Progress,
    *,
    workers: int | None = None,
    label_field: str | None = None,
) -> str:
    """The name to go on with. Given a destination, it first runs `enrich` there."""
    if not in_place and into is None:
        return index
    from ..ingest.enrich import enrich

    # A first enrichment must not take the labels for text. In place, a copy's settings do not count.
    is_first = not Store.written_to(engine, index, in_place, into)
    settings: dict[str, Any] = (
        {"label_field": label_field.removesuffix(".keyword")} if label_field and is_first else {}
    )
    summary = enrich(
        engine, index, in_place=in_place, into=into, workers=workers, progress=progress, **settings
    )
    progress.note(str(summary))
    return into or index
