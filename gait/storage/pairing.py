"""Determine since when this database and this storage have been used together continuously.

The database (in its cache table) and the storage (as a file name) hold the same random token,
which is replaced at every renewal. Another database, an empty one or an older copy of this one
holds a different token or none, and so starts a new pairing.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from django.core.cache import cache
from django.core.files.base import ContentFile
from django.utils import timezone

from gait.storage import get_storage

_CACHE_KEY = "storage-pairing"
_MARKER_DIRECTORY = "pairing"


@dataclass(frozen=True)
class Pairing:
    token: str
    started_at: datetime
    # Neither side had ever been paired: a new installation, or an upgrade from 0.4.0.
    is_first: bool

    def to_dict(self) -> dict[str, Any]:
        return {"token": self.token, "started_at": self.started_at, "is_first": self.is_first}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(token=data["token"], started_at=data["started_at"], is_first=data["is_first"])


def renew_pairing() -> Pairing:
    """Replace the token on both sides, and return the pairing. Calls must not overlap."""
    try:
        stored_tokens = get_storage().listdir(_MARKER_DIRECTORY)[1]
    except FileNotFoundError:
        stored_tokens = []
    token = secrets.token_hex(16)
    state = cache.get(_CACHE_KEY)
    if state and state["token"] in stored_tokens:
        pairing = replace(Pairing.from_dict(state), token=token)
    else:
        pairing = Pairing(token, timezone.now(), is_first=not state and not stored_tokens)
    # In this order, a crash between two steps leaves a token that both sides hold.
    get_storage().save(f"{_MARKER_DIRECTORY}/{token}", ContentFile(b""))
    cache.set(_CACHE_KEY, pairing.to_dict(), timeout=None)
    for stored_token in stored_tokens:
        get_storage().delete(f"{_MARKER_DIRECTORY}/{stored_token}")
    return pairing
