"""The API reference page, rendered from the OpenAPI schema without JavaScript."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

type JsonObject = dict[str, Any]


@login_not_required
@require_safe
def show_api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "gait/api_docs.html", _build_context())


@cache
def _build_context() -> JsonObject:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    components = schema["components"]["schemas"]
    operations = [
        {"method": method.upper(), "path": path} | _describe_operation(operation, components)
        for path, operations_by_method in schema["paths"].items()
        for method, operation in operations_by_method.items()
    ]
    objects = {
        component_name: [
            _describe_field(field_name, field_schema, components)
            for field_name, field_schema in component["properties"].items()
        ]
        for component_name, component in components.items()
        if "properties" in component
    }
    return {"operations": operations, "objects": objects}


def _describe_operation(operation: JsonObject, components: JsonObject) -> JsonObject:
    return {
        "tag": operation["tags"][0],
        "about": operation.get("description", ""),
        "fields": [
            _describe_field(parameter["name"], parameter["schema"] | parameter, components)
            for parameter in operation.get("parameters", ())
            if parameter["in"] != "path"
        ],
        "request": _describe_body(operation.get("requestBody", {}), components),
        "responses": {
            status_code: _describe_body(response, components)
            for status_code, response in operation["responses"].items()
        },
    }


def _describe_body(body: JsonObject, components: JsonObject) -> JsonObject | None:
    """Describe the first media type of a request or response `body`, if it has content."""
    for media_type, content in body.get("content", {}).items():
        return {"media": media_type} | _describe_field("", content["schema"], components)
    return None


def _describe_field(name: str, schema: JsonObject, components: JsonObject) -> JsonObject:
    item_schema = next(iter(schema.get("allOf") or schema.get("oneOf") or ()), schema)
    item_schema = item_schema.get("items") or item_schema.get("additionalProperties") or item_schema
    component_name = item_schema.get("$ref", "").rpartition("/")[2]
    choices = components.get(component_name, item_schema).get("enum")
    return {
        "name": name,
        "type": schema.get("format") or schema.get("type", ""),
        "object": "" if choices else component_name,
        "choices": choices,
        # drf-spectacular appends an enum's values to its description as a bulleted list.
        "about": schema.get("description", "").partition("* `")[0],
    }
