"""The REST API's views. Formats are in `gait.serializers`, and rules in `gait.services`.

View docstrings are published as the operation descriptions of the OpenAPI schema.
"""
