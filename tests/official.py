"""Checks a request against the official Elasticsearch client, which is generated from its API.

The client's methods know each endpoint's path, parameters and top-level keys. The type hints of its DSL
classes know what may be inside a query, an aggregation or a mapping.
"""

import inspect
import json
import re
import types as builtin_types
import typing
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, Literal, Union
from unittest.mock import patch
from urllib.parse import unquote

from elastic_transport.client_utils import DefaultType
from elasticsearch import Elasticsearch
from elasticsearch.dsl import InnerDoc, aggs, field, function, query, types, wrappers
from elasticsearch.dsl.document_base import InstrumentedField
from elasticsearch.helpers import expand_action

ENDPOINTS = {
    "GET /_cluster/settings": "cluster.get_settings",
    "GET /_component_template/{name}": "cluster.get_component_template",
    "PUT /_component_template/{name}": "cluster.put_component_template",
    "GET /_ingest/pipeline/{id}": "ingest.get_pipeline",
    "PUT /_ingest/pipeline/{id}": "ingest.put_pipeline",
    "POST /_mtermvectors": "mtermvectors",
    "GET /_nodes/stats/{metric}": "nodes.stats",
    "DELETE /_pit": "close_point_in_time",
    "POST /_search": "search",
    "POST /_search/scroll": "scroll",
    "DELETE /_search/scroll": "clear_scroll",
    "HEAD /{index}": "indices.exists",
    "GET /{index}": "indices.get",
    "PUT /{index}": "indices.create",
    "DELETE /{index}": "indices.delete",
    "DELETE /{index}/_alias/{name}": "indices.delete_alias",
    "POST /{index}/_bulk": "bulk",
    "GET /{index}/_doc/{id}": "get",
    "PUT /{index}/_doc/{id}": "index",
    "DELETE /{index}/_doc/{id}": "delete",
    "GET /{index}/_mapping": "indices.get_mapping",
    "PUT /{index}/_mapping": "indices.put_mapping",
    "GET /{index}/_mapping/field/{fields}": "indices.get_field_mapping",
    "POST /{index}/_mget": "mget",
    "POST /{index}/_msearch": "msearch",
    "POST /{index}/_pit": "open_point_in_time",
    "POST /{index}/_refresh": "indices.refresh",
    "POST /{index}/_search": "search",
    "GET /{index}/_search_shards": "search_shards",
    "GET /{index}/_settings": "indices.get_settings",
    "PUT /{index}/_settings": "indices.put_settings",
    "GET /{index}/_settings/{name}": "indices.get_settings",
    "GET /{index}/_stats/{metric}": "indices.stats",
}

# The API documents a second verb for these.
_OTHER_VERBS = {"bulk": "POST", "search_shards": "GET"}

# The client's methods take these keys as any dict, but its DSL has classes for them.
_BODY_TYPES = {
    "query": query.Query,
    "post_filter": query.Query,
    "aggs": Mapping[str, aggs.Agg],
    "highlight": types.Highlight,
    "sort": Sequence[str | types.SortOptions],
    "properties": Mapping[str, field.Field],
}
_SHORT_FORMS = (types.TermQuery, types.SpanTermQuery, types.MatchQuery, types.PrefixQuery, types.FieldSort)
_FILTERS = {"includes", "excludes"}
_NAMES = {**vars(query), **vars(aggs), **vars(field), **vars(types)}
_NAMES |= {"types": types, "function": function, "wrappers": wrappers, "DefaultType": DefaultType}
_NAMES |= {"InstrumentedField": InstrumentedField, "InnerDoc": InnerDoc, "_R": typing.TypeVar("_R")}


class Unknown(Exception):
    """The official client does not know this part of a request."""


def check_request(request):
    """Returns the name of the client's method that sends the same request. Raises `Unknown`."""
    name, parts = _endpoint(request)
    client = Elasticsearch("http://engine.invalid:9200")
    method = attrgetter(name)(client)
    arguments = parts | request.params | _body_arguments(name, request.body)
    with patch.object(client, "perform_request") as send, warnings.catch_warnings(action="error"):
        try:
            method(**arguments)
        except (TypeError, ValueError, Warning) as error:
            raise Unknown(f"{name}: {error}") from None
    (verb, path), sent = send.call_args.args, send.call_args.kwargs
    _require(unquote(path) == unquote(request.path), f"{name} has the path {path}")
    _require(request.method in (verb, _OTHER_VERBS.get(name)), f"{name} uses {verb}")
    # A search takes some of its parameters in the body too.
    _require(name == "search" or set(sent["params"]) == set(request.params), f"{name} sends {sent['params']}")
    hints = typing.get_type_hints(inspect.unwrap(method))
    for key, value in request.params.items():
        _require(_fits_parameter(value, hints[_argument(key, hints)]), f"{name}: {key}={value}")
    return name


def _endpoint(request):
    for route, name in ENDPOINTS.items():
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/_][^/]*)", route)
        if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
            return name, {part: unquote(value) for part, value in found.groupdict().items()}
    raise Unknown(f"{request.method} {request.path}")


def _body_arguments(name, body):
    if name == "bulk":
        return {"operations": _checked_bulk([json.loads(line) for line in body.splitlines()])}
    if name == "msearch":
        lines = body.splitlines()
        for line in lines[1::2]:
            _body_arguments("search", line)
        return {"searches": list(map(json.loads, lines))}
    body = json.loads(body or "{}")
    if name == "index":
        return {"document": body}
    if name == "indices.put_settings":
        return {"settings": body}
    for document in body.get("docs", ()):
        # Unlike a search, these take no options for the source.
        _require(set(document) <= {"_index", "_id", "routing", "_source"}, document)
        _require(not isinstance(source := document.get("_source"), dict) or set(source) <= _FILTERS, source)
    for key, value in (body.get("template", body).get("mappings", {}) | body).items():
        _check(value, _BODY_TYPES.get(key, Any))
    return body


def _checked_bulk(lines):
    rest = iter(lines)
    for action in rest:
        ((verb, metadata),) = action.items()
        _require(verb in ("create", "delete", "index", "update"), verb)
        _require(expand_action({"_op_type": verb, **metadata})[0] == action, action)
        body = {} if verb == "delete" else next(rest)
        _require(verb != "update" or set(body) <= {"doc", "detect_noop"}, body)
    return lines


def _argument(key, hints):
    return next((name for name in (key, key.lstrip("_"), f"{key}_") if name in hints), key)


def _fits_parameter(text, hint):
    """A parameter that has a list of values must use them, though the client would take any string."""
    allowed = set(_literals(hint))
    if any(option is bool for option in typing.get_args(hint)) and text in ("true", "false"):
        return True
    return not any(str(value).isalpha() for value in allowed) or set(text.split(",")) <= allowed


def _literals(hint):
    for argument in typing.get_args(hint):
        yield from [argument] if typing.get_origin(hint) is Literal else _literals(argument)


def _check(value, hint):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Union, builtin_types.UnionType):
        _check_any(value, arguments)
    elif origin is Literal:
        _require(value in arguments or json.dumps(value) in arguments, f"{value!r} is not in {arguments}")
    elif origin in (Sequence, list):
        for item in value if isinstance(value, list) else [value]:
            _check(item, arguments[0])
    elif origin in (Mapping, dict):
        _require(isinstance(value, dict), f"{value!r} is not an object")
        for item in value.values():
            _check(item, arguments[1])
    elif hint in (str, int, float, bool, type(None)):
        _require(isinstance(value, int | float if hint is float else hint), f"{value!r} is not {hint}")
    elif hint is not Any and not isinstance(hint, typing.TypeVar):
        _check_object(value, origin or hint)


def _check_any(value, options):
    options = [option for option in options if option not in (DefaultType, InstrumentedField)]
    # Nearly every hint also allows a bare dict, which would let anything through.
    options = [option for option in options if not _is_bare_dict(option)] or options
    errors = []
    for option in options:
        try:
            return _check(value, option)
        except Unknown as error:
            errors.append(str(error))
    raise Unknown("; ".join(errors))


def _is_bare_dict(hint):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    return (origin is dict and arguments == (str, Any)) or (
        origin is Sequence and _is_bare_dict(arguments[0])
    )


def _check_object(value, kind):
    if not isinstance(value, dict):
        # The engine takes {"term": {"field": "x"}} for {"term": {"field": {"value": "x"}}}, and the like.
        return _require(kind in _SHORT_FORMS, f"{value!r} is no {kind.__name__}")
    if kind is field.Field:
        value = dict(value)
        kind = _named(kind, value.pop("type", "object"))
    elif kind in (query.Query, aggs.Agg):
        value = dict(value)
        _check(value.pop("aggs", {}) if kind is aggs.Agg else {}, _BODY_TYPES["aggs"])
        _require(len(value) == 1, f"{value} must have one key")
        ((name, value),) = value.items()
        kind = _named(kind, name)
        value = {"filter": value} if kind is aggs.Filter else value
    elif kind is function.ScoreFunction:
        _check(value.get("filter", {"match_all": {}}), query.Query)
        return _require(set(value) <= {"filter", "weight", *kind._classes}, value)
    elif kind is wrappers.Range:
        return _require(set(value) <= set(kind.OPS), value)
    hints = _hints(kind)
    for key, item in value.items():
        key = key if key in hints else f"{key}_" if f"{key}_" in hints or "_value" not in hints else "_value"
        _require(key in hints, f"{kind.__name__} has no {key.rstrip('_')}")
        _check(item, hints[key])


def _named(base, name):
    _require(name in base._classes, f"there is no {base.__name__} named {name}")
    return base._classes[name]


@cache
def _hints(kind):
    hints = {}
    for base in reversed(kind.__mro__[:-1]):
        if "__init__" in vars(base) and inspect.isfunction(base.__init__):
            hints |= typing.get_type_hints(base.__init__, _NAMES | vars(inspect.getmodule(base)))
    return hints


def _require(condition, what):
    if not condition:
        raise Unknown(str(what)[:300])
