"""Selection of the fine-tuning dataset, and its split by patient."""

import pytest

from accounts.errors import ConflictError
from gait.models import Recording, TrainingRole
from gait.services.erasure import request_erasure
from gait.services.registry import request_training
from gait.services.training_data import (
    LABEL_LOOKUP,
    assign_splits,
    get_held_out_recordings,
    get_reviewed_recordings,
    get_training_recordings,
)
from tests.factories import AssessmentFactory, ConsentFactory
from tests.support.recordings import create_reviewed_recording


def test_reviewed_recordings_are_only_signed_ones_of_consenting_adults(clinic):
    def create_recording(label="normal", **options):
        return create_reviewed_recording(clinic.clinician, label, **options)

    expected = create_recording()
    unsigned = AssessmentFactory(recording__patient=clinic.patient).recording
    ConsentFactory(patient=unsigned.patient, purpose="training")
    create_recording(consents=None)
    create_recording(consents=False)
    create_recording(age=17)
    create_recording(is_synthetic=True)
    create_recording("uncertain")
    ConsentFactory(patient=create_recording().patient, purpose="training", is_given=False)
    request_erasure(patient=create_recording().patient, user=clinic.clinician)
    Recording.objects.filter(pk=create_recording().pk).update(excluded_because="Tripped")
    Recording.objects.filter(pk=create_recording().pk).update(retracted_at=expected.uploaded_at)
    assert list(get_reviewed_recordings()) == [expected]


def test_assign_splits_permanently_holds_out_every_third_patient_per_label(clinic):
    def add_and_assign(labels):
        for label in labels:
            create_reviewed_recording(clinic.clinician, label)
        assign_splits()
        return set(TrainingRole.objects.values_list())

    initial_roles = add_and_assign(["normal"] * 5 + ["other"] * 3)
    with pytest.raises(ConflictError, match="gives 2, and it takes 3"):
        request_training()
    assert add_and_assign(["normal"]) > initial_roles
    held_out_labels = get_held_out_recordings().values_list(LABEL_LOOKUP, flat=True)
    assert sorted(held_out_labels) == ["normal", "normal", "other"]

    misfiled = Recording.objects.filter(pk=get_training_recordings().first().pk)
    misfiled.update(refiled_to=get_held_out_recordings().first().patient)
    assert get_held_out_recordings().count() == 2
