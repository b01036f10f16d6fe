"""Write a backup. The database may still have an earlier release's schema.

Django is not set up when this module is imported, so its functions import the models.
"""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection

from ml.pose.weights import DETECTOR, LANDMARKS
from portal.backup.manifest import (
    DATABASE_DUMP_NAME,
    FILES_DIRECTORY_NAME,
    POSE_WEIGHTS_DIRECTORY_NAME,
    SECRET_KEY_FILE_NAME,
    Manifest,
    write_manifest,
)
from portal.backup.postgres_tools import get_server_version
from portal.errors import SetupError
from portal.home import get_home_directory


def create_backup(backup_directory: Path) -> tuple[Manifest, set[str]]:
    """Create and fill `backup_directory`.

    Return its manifest, and the file names that the database refers to and the storage lacks.
    """
    from accounts.models import AuditAction, AuditEvent
    from portal.backup.snapshot import copy_snapshot

    table_names = connection.introspection.table_names()
    if "django_migrations" not in table_names:
        raise SetupError(
            f"There is no portal to back up. Is {get_home_directory()} the right GAIT_HOME?"
        )
    if backup_directory.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise SetupError(f"The backup directory must be outside {settings.MEDIA_ROOT}.")
    try:
        backup_directory.mkdir(mode=0o700, parents=True)
        if "accounts_auditevent" in table_names:
            AuditEvent.objects.create(action=AuditAction.DOWNLOAD, what="backup")
        missing_names = copy_snapshot(
            backup_directory / DATABASE_DUMP_NAME, backup_directory / FILES_DIRECTORY_NAME
        )
        _copy_pose_weights(backup_directory / POSE_WEIGHTS_DIRECTORY_NAME)
        (backup_directory / SECRET_KEY_FILE_NAME).write_text(str(settings.SECRET_KEY))
        return write_manifest(backup_directory, get_server_version()), missing_names
    except OSError as error:
        raise SetupError(f"The backup was not made: {error}") from error


def check_secret_key() -> None:
    """Raise SetupError if SECRET_KEY, which a backup stores, cannot decrypt every second factor."""
    from allauth.mfa.models import Authenticator

    from accounts.authentication.seed_encryption import has_undecryptable_seed

    if "mfa_authenticator" not in connection.introspection.table_names():
        return
    if any(map(has_undecryptable_seed, Authenticator.objects.values_list("data", flat=True))):
        raise SetupError(
            "The backup's secret key cannot decrypt the second factors. "
            "Use the portal's own GAIT_HOME and GAIT_SECRET_KEY."
        )


def _copy_pose_weights(output_directory: Path) -> None:
    output_directory.mkdir()
    for weights in (DETECTOR, LANDMARKS):
        if weights.is_intact():
            shutil.copy(weights.path, output_directory)
