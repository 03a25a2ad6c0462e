"""Indices that store no source, and build one from their fields when asked."""

from . import Json

_SYNTHETIC_BY_DEFAULT = {"logsdb", "time_series"}


def keeping_arrays(mapping: Json, settings: Json) -> Json:
    """What each of our fields needs in an index with this mapping and these settings.

    A synthetic source sorts keywords and makes a scalar of a single one, which would part the keyphrases
    from their scores. The parameter goes on each field, since that of an object cannot be changed later.
    """
    default = "synthetic" if settings.get("index.mode") in _SYNTHETIC_BY_DEFAULT else "stored"
    mode = settings.get("index.mapping.source.mode") or mapping.get("_source", {}).get("mode", default)
    return {"synthetic_source_keep": "all"} if mode.lower() == "synthetic" else {}
