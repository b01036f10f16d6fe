"""The stored format of upload metadata."""

import json
from datetime import UTC, date, datetime

from gait.models import Conditions, UploadMetadata


def test_from_dict_parses_partial_stored_details():
    details = {"aid": "stick", "fell": False, "walked_on": "2026-07-01", "is_import": True}
    assert UploadMetadata.from_dict(details) == UploadMetadata(
        conditions=Conditions(aid="stick"), fell=False, walked_on=date(2026, 7, 1), is_import=True
    )


def test_to_dict_uses_stored_keys():
    metadata = UploadMetadata(conditions=Conditions(pace="fast"), walked_on=date(2026, 7, 1))
    assert metadata.to_dict() == {
        "aid": "",
        "footwear": "",
        "help": "",
        "pace": "fast",
        "medication": "",
        "fell": None,
        "suddenly_worse": None,
        "walked_on": "2026-07-01",
        "is_import": False,
    }


def test_metadata_with_overrides_survives_json_round_trip():
    metadata = UploadMetadata(
        suddenly_worse=True,
        uploaded_at=datetime(2026, 7, 3, tzinfo=UTC),
        walked_at=datetime(2026, 7, 2, tzinfo=UTC),
        dated_by="video",
        filmed_at=datetime(2026, 7, 1, tzinfo=UTC),
    )
    assert UploadMetadata.from_dict(json.loads(json.dumps(metadata.to_dict()))) == metadata
