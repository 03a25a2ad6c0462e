"""Indices that store no source, and build one from their fields when asked."""

from . import ROOT, Json

KEEP = "synthetic_source_keep"
_SYNTHETIC_BY_DEFAULT = {"logsdb", "time_series"}


def keeping_arrays(ours: Json, mapping: Json, settings: Json) -> Json:
    """Our part of a mapping, made fit for an index with this mapping and these settings.

    A synthetic source sorts keywords and makes a scalar of a single one, which would part the keyphrases
    from their scores. The parameter goes on each field, since that of an object cannot be changed later.
    """
    default = "synthetic" if settings.get("index.mode") in _SYNTHETIC_BY_DEFAULT else "stored"
    mode = settings.get("index.mapping.source.mode") or mapping.get("_source", {}).get("mode", default)
    if mode.lower() != "synthetic":
        return ours
    about = ours["properties"][ROOT]
    kept = {name: field | {KEEP: "all"} for name, field in about["properties"].items()}
    return ours | {"properties": {ROOT: about | {"properties": kept}}}
