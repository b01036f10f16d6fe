"""The JSON formats of the REST API and of the record archive.

drf-spectacular publishes a serializer's class name as its OpenAPI component name, and its docstring
as the description. `extend_schema_serializer` pins another component name; subclasses inherit it.
"""
