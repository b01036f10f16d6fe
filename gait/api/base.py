"""Base classes of the API views."""

from typing import Any

from django.db.models import Model, QuerySet
from rest_framework import generics, views

from accounts.models import User
from accounts.permissions import require_user


class ScopedAPIView[ModelT: Model](generics.GenericAPIView[ModelT]):
    """A view of the rows that `get_visible_queryset` returns for the requesting user.

    Subclasses set `queryset` only to tell the schema generator their model.
    """

    @property
    def user(self) -> User:
        return require_user(self.request)

    def get_visible_queryset(self) -> QuerySet[ModelT]:
        raise NotImplementedError

    def get_queryset(self) -> QuerySet[ModelT]:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        return self.get_visible_queryset()


class DownloadAPIView(views.APIView):
    """A view that returns a file, whatever the request's Accept header."""

    def perform_content_negotiation(self, request: Any, force: bool = False) -> Any:
        # The only renderer is JSON, so a client that accepts only the file's type would get 406.
        return super().perform_content_negotiation(request, force=True)
