"""The API's OpenAPI description, completed with what FastAPI cannot see."""

from copy import deepcopy

from fastapi import FastAPI

from ...mappings import Json
from .access import EDITING, PRIVATE

_REFUSED = {
    "description": "The token is missing or wrong.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def describe(app: FastAPI, prefix: str, *, has_token: bool, example: Json | None) -> Json:
    described = deepcopy(app.openapi())
    if prefix:
        described["servers"] = [{"url": prefix}]
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in described["paths"].items():
        for operation in operations.values():
            if path.startswith(PRIVATE):
                is_needed = has_token or path.startswith(EDITING)
                # An empty requirement says that the token may be left out.
                operation["security"] = [{"token": []}] if is_needed else [{}, {"token": []}]
                operation["responses"]["401"] = _REFUSED
            if example and "requestBody" in operation and not path.startswith(EDITING):
                operation["requestBody"]["content"]["application/json"]["example"] = example
    return described
