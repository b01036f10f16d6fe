import pytest
from django.core.management import call_command


@pytest.mark.slow
def test_migrations_match_models(db):
    call_command("makemigrations", "--check", "--dry-run")
