"""Endpoints that list, search, create and update patients."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.models import Patient
from accounts.permissions import (
    get_editable_patients,
    get_visible_patients,
    require_clinician,
    search_patients,
)
from accounts.services.patients import create_patient, update_patient
from gait.api.base import ScopedAPIView
from gait.api.filters import PatientFilterSet
from gait.serializers.patients import PatientSerializer, SearchSerializer


class _BasePatientView(ScopedAPIView[Patient]):
    queryset = Patient.objects.none()
    serializer_class = PatientSerializer
    lookup_url_kwarg = "patient_id"

    def get_visible_queryset(self) -> QuerySet[Patient]:
        is_update = self.request.method == "PATCH"
        get_patients = get_editable_patients if is_update else get_visible_patients
        return get_patients(self.user).select_related("user")


class PatientListView(_BasePatientView, generics.ListCreateAPIView[Patient]):
    """List the patients whom you may see. A clinician can add one; `email` gets an invitation."""

    filterset_class = PatientFilterSet

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        require_clinician(request)
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: BaseSerializer[Patient]) -> None:
        serializer.instance = create_patient(details=serializer.validated_data, user=self.user)


class PatientSearchView(_BasePatientView):
    @extend_schema(request=SearchSerializer, responses=PatientSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Search for patients. It uses POST to keep names out of URLs and proxy logs."""
        query = SearchSerializer(data=request.data)
        query.is_valid(raise_exception=True)
        patients = search_patients(self.get_visible_queryset(), query.validated_data["q"])
        if record_number := query.validated_data["record_number"]:
            patients = patients.filter(record_number__iexact=record_number)
        serializer = self.get_serializer(self.paginate_queryset(patients), many=True)
        return self.get_paginated_response(serializer.data)


class PatientDetailView(_BasePatientView, generics.RetrieveUpdateAPIView[Patient]):
    """Return one patient. A clinician can update the patient's details."""

    http_method_names = ("get", "head", "options", "patch")

    def perform_update(self, serializer: BaseSerializer[Patient]) -> None:
        serializer.instance, _changed_fields = update_patient(
            patient_id=self.kwargs["patient_id"], details=serializer.validated_data, user=self.user
        )
