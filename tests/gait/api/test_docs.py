import pytest
from django.core.management import call_command


@pytest.mark.slow
def test_schema_is_public_and_valid(client, tmp_path):
    assert "/api/token/" in client.get("/api/schema/?format=json").json()["paths"]
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")


@pytest.mark.slow
def test_docs_page_lists_every_path(client):
    page = client.get("/api/docs/").text
    paths = client.get("/api/schema/?format=json").json()["paths"]
    assert paths
    assert [path for path in paths if path not in page] == []
