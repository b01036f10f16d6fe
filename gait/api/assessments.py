"""Endpoints that read assessments and reviews, and that sign and release a review."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.permissions import require_clinician
from gait.api.base import ScopedAPIView
from gait.api.filters import AssessmentFilterSet, ReviewFilterSet
from gait.models import Assessment, Review
from gait.permissions import get_visible_assessments, get_visible_reviews
from gait.serializers.assessments import AssessmentSerializer
from gait.serializers.base import ErrorSerializer
from gait.serializers.reviews import ReviewSerializer
from gait.services.reviews import release_review, sign_review, withhold_review


class _BaseAssessmentView(ScopedAPIView[Assessment]):
    queryset = Assessment.objects.none()
    serializer_class = AssessmentSerializer
    lookup_url_kwarg = "assessment_id"

    def get_visible_queryset(self) -> QuerySet[Assessment]:
        return get_visible_assessments(self.user)


class AssessmentListView(_BaseAssessmentView, generics.ListAPIView[Assessment]):
    """List the assessment versions that you may see, newest recording first."""

    filterset_class = AssessmentFilterSet


class AssessmentDetailView(_BaseAssessmentView, generics.RetrieveAPIView[Assessment]):
    """Return one assessment version."""


class SignView(_BaseAssessmentView):
    @extend_schema(
        request=ReviewSerializer, responses={201: ReviewSerializer, 409: ErrorSerializer}
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Sign or amend a recording's newest assessment. For clinicians only."""
        clinician = require_clinician(request)
        assessment = self.get_object()
        serializer = ReviewSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        review_fields = dict(serializer.validated_data)
        release = review_fields.pop("release")
        is_amendment = review_fields.pop("amends")
        review = sign_review(
            assessment=assessment,
            review=Review(**review_fields),
            user=clinician,
            release=release,
            amends=is_amendment,
        )
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)


class ReleaseView(_BaseAssessmentView):
    @extend_schema(request=None, responses={204: None, 409: ErrorSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Release this signed assessment's review to the patient. For clinicians only."""
        release_review(user=require_clinician(request), assessment=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **_: Any) -> Response:
        """Withhold the recording's released review from the patient. For clinicians only."""
        withhold_review(user=require_clinician(request), recording=self.get_object().recording)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReviewListView(ScopedAPIView[Review], generics.ListAPIView[Review]):
    """List signed reviews, newest first. Patients and carers get only the released ones."""

    queryset = Review.objects.none()
    serializer_class = ReviewSerializer
    filterset_class = ReviewFilterSet

    def get_visible_queryset(self) -> QuerySet[Review]:
        return get_visible_reviews(self.user)
