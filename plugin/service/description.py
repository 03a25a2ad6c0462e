"""The API's OpenAPI description, completed with what FastAPI cannot see."""

from copy import deepcopy

from fastapi import FastAPI

from ...mappings import Json
from .access import PRIVATE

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
                # An empty requirement says that the token may be left out.
                operation["security"] = [{"token": []}] if has_token else [{}, {"token": []}]
                operation["responses"]["401"] = _REFUSED
            if example and "requestBody" in operation:
                operation["requestBody"]["content"]["application/json"]["example"] = example
    return described
