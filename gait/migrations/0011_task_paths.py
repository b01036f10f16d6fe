"""Rewrite the task paths that releases up to 0.5.0 stored in the queue and the schedule.

A queued task's payload is a signed pickle. Apart from the path, it holds only standard library
values (strings, UUIDs and datetimes), so it unpickles without the old modules.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.core.signing import BadSignature
from django.db import migrations
from django_q.signing import SignedPackage

_NEW_PATHS = {
    "gait.tasks.analyse_recording": "gait.tasks.analysis.analyze_recording",
    "gait.inspecting.inspect": "gait.tasks.inspection.run_inspection",
    "gait.routine.run": "gait.tasks.maintenance.run_maintenance",
    "gait.services.erasure.delete_leftovers": "gait.tasks.retention.delete_erased_files",
}
_OLD_PATHS = {new_path: old_path for old_path, new_path in _NEW_PATHS.items()}


def rewrite_task_paths(replacements: Mapping[str, str], apps: Any, _schema_editor: Any) -> None:
    schedules = apps.get_model("django_q", "Schedule").objects
    for old_path in replacements:
        schedules.filter(func=old_path).update(func=replacements[old_path])
    for row in apps.get_model("django_q", "OrmQ").objects.select_for_update():
        try:
            task = SignedPackage.loads(row.payload)
        except BadSignature:
            # No worker runs this task, and signing it again would make it trusted.
            continue
        old_path = task["func"]
        if new_path := replacements.get(old_path):
            row.payload = SignedPackage.dumps(task | {"func": new_path})
            # A maintenance task's key ends with its path.
            row.key = row.key.replace(old_path, new_path)
            row.save(update_fields=["payload", "key"])


class Migration(migrations.Migration):
    dependencies = [
        ("django_q", "0018_task_success_index"),
        ("gait", "0010_child_heights_and_retracted_falls"),
    ]

    operations = [
        migrations.RunPython(
            partial(rewrite_task_paths, _NEW_PATHS), partial(rewrite_task_paths, _OLD_PATHS)
        )
    ]
