"""Page-number pagination that caches the row count of large lists."""

from functools import cached_property, partial
from hashlib import sha256
from typing import Any

from django.core.cache import caches
from django.core.paginator import Paginator
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request

_MIN_CACHED_COUNT = 20_000
_COUNT_CACHE_TIMEOUT_S = 60
_MAX_PAGE_NUMBER_DIGITS = 8


class CachedCountPaginator(Paginator[Any]):
    """Caches the count of a large list, which takes longer to query than a page.

    Within two pages of the end it always counts again, so that a stale count hides no row.
    """

    def __init__(
        self, object_list: Any, per_page: int, *, cache_key: str, page_number: int
    ) -> None:
        super().__init__(object_list, per_page)
        self._cache_key = cache_key
        self._min_reusable_count = (page_number + 2) * per_page

    @cached_property
    def count(self) -> int:
        row_count = caches["local"].get(self._cache_key, 0)
        if row_count < self._min_reusable_count:
            row_count = self.object_list.count()  # type: ignore[attr-defined]
            cached_count = row_count if row_count >= _MIN_CACHED_COUNT else 0
            caches["local"].set(self._cache_key, cached_count, _COUNT_CACHE_TIMEOUT_S)
        return int(row_count)


class DefaultPagination(PageNumberPagination):
    page_size_query_param = "page_size"
    max_page_size = 200

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        query = dict(request.query_params.lists())
        page = query.pop(self.page_query_param, ["1"])[-1]
        if request.method == "GET" and page.isdecimal() and len(page) <= _MAX_PAGE_NUMBER_DIGITS:
            cache_key = sha256(repr((request.user.pk, request.path, query)).encode()).hexdigest()
            self.django_paginator_class = partial(  # type: ignore[assignment]
                CachedCountPaginator, cache_key=cache_key, page_number=int(page)
            )
        return super().paginate_queryset(queryset, request, view)
