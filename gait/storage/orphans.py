"""Select the stored files that no row refers to and that are safe to delete."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from gait.storage import FileEntry, get_storage
from gait.storage.pairing import Pairing
from gait.storage.references import get_referenced_names

logger = logging.getLogger(__name__)

# Far longer than any transaction that stores a file before it commits the row.
MIN_ORPHAN_AGE = timedelta(days=3)
# More orphans than both limits suggest that another database writes to this storage too.
_MAX_ORPHAN_COUNT = 20
_MAX_ORPHAN_FRACTION = 0.1
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A patient's directory, a recording's directory before 0.3, or a trained model's directory.
_MANAGED_NAME = re.compile(rf"([0-9a-f]{{2}}/([0-9a-f]{{32}}|{_UUID})|models/[0-9a-f]{{32}})/.+")
_UPLOAD_PART = re.compile(r"[0-9a-f]{2}/[0-9a-f]{32}/uploads/.+")


def find_orphans(pairing: Pairing) -> list[str]:
    """Return the unreferenced files from periods in which this database owned the storage."""
    max_modified_at = timezone.now() - MIN_ORPHAN_AGE
    entries = [
        entry
        for entry in get_storage().list_entries()
        if entry.modified_at < max_modified_at and _MANAGED_NAME.fullmatch(entry.name)
    ]
    referenced_names = get_referenced_names(include_upload_parts=True)
    paired_entries = [entry for entry in entries if entry.modified_at > pairing.started_at]
    orphans = _select_orphans(paired_entries, referenced_names)
    if pairing.is_first:
        earlier_entries = _select_known_history(entries, referenced_names, pairing.started_at)
        orphans += _select_orphans(earlier_entries, referenced_names)
    return orphans


def _select_known_history(
    entries: Sequence[FileEntry], referenced_names: set[str], paired_at: datetime
) -> list[FileEntry]:
    """Return the entries that predate the database's newest file from well before `paired_at`.

    A database restored from an older backup has no file from after that backup, so the files
    that it lacks are excluded. The margin excludes files stored between restore and pairing.
    """
    known_times = [
        entry.modified_at
        for entry in entries
        if entry.name in referenced_names and entry.modified_at < paired_at - MIN_ORPHAN_AGE
    ]
    newest_known_at = max(known_times, default=None)
    return [entry for entry in entries if newest_known_at and entry.modified_at <= newest_known_at]


def _select_orphans(entries: Sequence[FileEntry], referenced_names: set[str]) -> list[str]:
    orphans = [entry.name for entry in entries if entry.name not in referenced_names]
    referenced_count = len(entries) - len(orphans)
    # One interrupted upload can leave hundreds of parts, so they do not count.
    orphan_count = sum(not _UPLOAD_PART.fullmatch(name) for name in orphans)
    max_count = max(_MAX_ORPHAN_COUNT, _MAX_ORPHAN_FRACTION * referenced_count)
    if orphan_count > (max_count if referenced_count else 0):
        logger.warning(
            "Orphaned files were kept: %d files have no row and %d have one. "
            "Check that DATABASE_URL and GAIT_STORAGE_URL belong together.",
            orphan_count,
            referenced_count,
        )
        return []
    return orphans
