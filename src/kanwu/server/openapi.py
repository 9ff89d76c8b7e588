"""The OpenAPI description of Kanwu's own interface, made from the types that it validates with."""

from importlib.metadata import version
from typing import Any

import msgspec

from kanwu.server import api
from kanwu.server.calls import Handler

OPERATIONS: dict[str, tuple[Handler, type, type | None]] = {
    "/api/check": (api.check, api.Text, api.Checked),
    "/api/fix": (api.fix, api.Text, api.Fixed),
    "/api/file/check": (api.check_file, api.File, api.CheckedFile),
    "/api/file/fix": (api.fix_file, api.FileToFix, None),
}
"""Each path's handler, what it takes and what it gives; None is a file."""

_REFUSALS = {
    "400": "The request, an option or the file is wrong.",
    "401": "The API key is missing or wrong.",
    "403": "The request comes from a site that is not allowed.",
    "408": "The body took too long to arrive.",
    "413": "The body or the text is too large.",
    "429": "The queue is full.",
}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_EXAMPLE = {"text": "他的身体很建康。"}


class Refusal(msgspec.Struct):
    error: str


def description() -> dict[str, Any]:
    shapes = [shape for _, *both in OPERATIONS.values() for shape in both if shape]
    _, schemas = msgspec.json.schema_components(
        [*shapes, Refusal], ref_template="#/components/schemas/{name}"
    )
    refusals = {
        status: {"description": text, "content": _json(Refusal)}
        for status, text in _REFUSALS.items()
    }
    paths = {}
    for path, (handler, takes, gives) in OPERATIONS.items():
        if issubclass(takes, api.File):
            body, parameters = _BYTES, _parameters(schemas.pop(takes.__name__))
        else:
            body, parameters = _json(takes, example=_EXAMPLE), []
        answer = {"description": "Done.", "content": _json(gives) if gives else _BYTES}
        paths[path] = {
            "post": {
                "operationId": handler.__name__,
                "summary": handler.__doc__,
                "parameters": parameters,
                "requestBody": {"required": True, "content": body},
                "responses": {"200": answer, **refusals},
            }
        }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Kanwu",
            "version": version("kanwu"),
            "description": "An offline proofreader for Chinese and English. "
            "The server also speaks LanguageTool's protocol, under /v2.",
        },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"key": []}],
    }


def _json(shape: type, **more: object) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{shape.__name__}"}
    return {"application/json": {"schema": schema, **more}}


def _parameters(schema: dict[str, Any]) -> list[dict[str, Any]]:
    """A query has no null, so an optional field is given by its other type."""
    return [
        {
            "name": name,
            "in": "query",
            "required": name in schema["required"],
            "description": field.get("description", ""),
            "schema": field.get("anyOf", [field])[0],
        }
        for name, field in schema["properties"].items()
    ]
