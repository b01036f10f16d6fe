import json
import shutil

import pytest

from portal.backup.manifest import Manifest, verify_backup
from portal.errors import SetupError
from tests.compatibility.fixture_files import BACKUP_DIRECTORY


def read_stored_manifest():
    return json.loads((BACKUP_DIRECTORY / "manifest.json").read_text())


def test_manifest_round_trips_format_1():
    data = read_stored_manifest()
    assert Manifest.from_dict(data).to_dict() == data


@pytest.mark.parametrize(
    ("changes", "expected_message"),
    [
        ({"release": None}, "not a finished backup"),
        ({"release": "99.0.0"}, "Upgrade first"),
        ({"postgresql": 17}, "needs PostgreSQL 17"),
        ({"sha256": {"secret_key": "0" * 64}}, "damaged: secret_key"),
        ({"sha256": {"missing": "0" * 64}}, "damaged: missing"),
    ],
)
def test_verify_backup_rejects_unusable_backup(tmp_path, changes, expected_message):
    shutil.copy(BACKUP_DIRECTORY / "secret_key", tmp_path)
    (tmp_path / "manifest.json").write_text(json.dumps(read_stored_manifest() | changes))
    with pytest.raises(SetupError, match=expected_message):
        verify_backup(tmp_path, postgresql_version=16)
