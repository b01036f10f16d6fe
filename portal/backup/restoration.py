"""Load a backup into an empty installation, and revoke the credentials that it holds."""

import os
import shutil
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import connection

from gait.storage import get_storage
from ml.pose.weights import DETECTOR, LANDMARKS
from portal.backup.manifest import (
    DATABASE_DUMP_NAME,
    FILES_DIRECTORY_NAME,
    POSE_WEIGHTS_DIRECTORY_NAME,
    SECRET_KEY_FILE_NAME,
    Manifest,
    verify_backup,
)
from portal.backup.postgres_tools import get_server_version, restore_database
from portal.errors import SetupError
from portal.home import get_secret_key_path

# A backup cannot say which credentials were revoked or used after it was made, so all are revoked.
_POST_RESTORE_STATEMENTS = (
    "DELETE FROM knox_authtoken",
    "DELETE FROM django_session",
    "DELETE FROM usersessions_usersession",
    "UPDATE gait_sharedreport SET revoked_at = now() "
    "WHERE revoked_at IS NULL AND expires_at > now()",
    "UPDATE accounts_user SET password_links_revoked_at = now()",
    "DELETE FROM accounts_mail WHERE sent_at IS NULL "
    "AND kind IN ('invitation', 'password_reset', 'report')",
    # The cache holds the storage pairing, which a restored database must establish again.
    "DELETE FROM cache",
    "INSERT INTO accounts_auditevent (action, role, staff_email, what, patients) "
    "VALUES ('change', '', '', 'restore', '{}')",
)
# The dump may be from an earlier release, which lacks some of these tables and columns.
_POST_RESTORE_SQL = "\n".join(
    f"DO $$ BEGIN {statement}; EXCEPTION WHEN undefined_table OR undefined_column THEN END $$;"
    for statement in _POST_RESTORE_STATEMENTS
)


def restore_backup(backup_directory: Path) -> Manifest:
    """Verify and load the backup, and return its manifest.

    The database is loaded last and in one transaction, so a failed restore can be run again.
    """
    manifest = verify_backup(backup_directory, get_server_version())
    if connection.introspection.table_names():
        raise SetupError("This database is not empty. Restore into a new one, or a new GAIT_HOME.")
    secret_key_path = backup_directory / SECRET_KEY_FILE_NAME
    secret_key = secret_key_path.read_text()
    if os.environ.get("GAIT_SECRET_KEY") and secret_key != settings.SECRET_KEY:
        raise SetupError(f"Set GAIT_SECRET_KEY to the content of {secret_key_path}.")
    try:
        _restore_stored_files(backup_directory, manifest)
        _restore_pose_weights(backup_directory, manifest)
        get_secret_key_path().write_text(secret_key)
    except OSError as error:
        raise SetupError(f"The backup was not restored: {error}") from error
    restore_database(backup_directory / DATABASE_DUMP_NAME, _POST_RESTORE_SQL)
    return manifest


def _restore_stored_files(backup_directory: Path, manifest: Manifest) -> None:
    storage = get_storage()
    for path in map(Path, manifest.file_hashes):
        if path.is_relative_to(FILES_DIRECTORY_NAME):
            storage_name = str(path.relative_to(FILES_DIRECTORY_NAME))
            # If an earlier attempt left this file, `save` would choose another name.
            storage.delete(storage_name)
            with (backup_directory / path).open("rb") as file:
                storage.save(storage_name, File(file))


def _restore_pose_weights(backup_directory: Path, manifest: Manifest) -> None:
    for weights in (DETECTOR, LANDMARKS):
        name = f"{POSE_WEIGHTS_DIRECTORY_NAME}/{weights.path.name}"
        if name in manifest.file_hashes and not weights.is_intact():
            weights.path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(backup_directory / name, weights.path)
