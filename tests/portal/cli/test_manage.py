import pytest

from tests.support.server import run_portal


@pytest.mark.slow
def test_createsuperuser_works_before_first_start(tmp_path):
    arguments = ("manage", "createsuperuser", "--noinput", "--email", "admin@example.org")
    result = run_portal(tmp_path / "home", *arguments, DJANGO_SUPERUSER_PASSWORD="a long walk home")
    assert result.returncode == 0, result.stderr
    assert "created" in result.stdout
