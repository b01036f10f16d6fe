"""File responses and byte ranges, through the local storage."""

import pytest
from django.core.files.base import ContentFile
from django.http import Http404
from django.test import RequestFactory

from gait.storage.local import LocalStorage
from tests.support.byte_ranges import CONTENT, RANGE_CASES, request_range


@pytest.fixture
def storage(tmp_path):
    storage = LocalStorage(tmp_path)
    storage.save("video", ContentFile(CONTENT))
    return storage


@pytest.mark.parametrize("case", RANGE_CASES, ids=lambda case: case[0][:20])
def test_build_response_with_range(storage, case):
    assert request_range(storage, "video", case[0]) == case[1:]


def test_build_response_with_if_range_compares_etag(storage):
    etag = storage.build_response("video", RequestFactory().head("/"), {})["ETag"]
    assert request_range(storage, "video", "bytes=0-0", if_range=etag)[0] == 206
    assert request_range(storage, "video", "bytes=0-0", if_range='"old"') == (200, None, CONTENT)


def test_build_response_with_deleted_file_raises_404(storage):
    with pytest.raises(Http404):
        request_range(storage, "deleted", "")
