"""Display names of the built-in and clinic-defined gait types."""

from typing import Any

from django.apps import apps
from django.core.cache import caches
from django.utils.translation import gettext_lazy as _

GAIT_TYPE_NAMES = {
    "normal": _("Normal"),
    "scissor": _("Scissor"),
    "spastic": _("Spastic"),
    "steppage": _("Steppage"),
    "propulsive": _("Propulsive"),
    "other": _("Other"),
    "uncertain": _("Uncertain"),
}
_CACHE_KEY = "gait_types"
_CACHE_TIMEOUT_S = 5


def get_gait_type_name(label: str) -> str:
    return str(GAIT_TYPE_NAMES.get(label) or get_clinic_type(label)["name"])


def get_clinic_type(code: str) -> dict[str, str]:
    """Return the field values of the `ClinicType` with `code`.

    All clinic types are cached briefly, so that a list needs one query instead of one per row.
    """
    types_by_code: dict[str, Any] = caches["local"].get(_CACHE_KEY, {})
    if code not in types_by_code:
        rows = apps.get_model("gait.ClinicType").objects.values()
        types_by_code = {row["code"]: row for row in rows}
        caches["local"].set(_CACHE_KEY, types_by_code, timeout=_CACHE_TIMEOUT_S)
    return dict(types_by_code[code])
