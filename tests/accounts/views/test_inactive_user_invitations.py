"""Invitations to a patient or carer whose login is deactivated."""

from accounts.models import Mail, User


def test_invitation_to_deactivated_user_is_reported_as_not_sent(clinician_client, clinic, carer):
    clinic.patient.carers.clear()
    User.objects.filter(pk__in=[clinic.patient_user.pk, carer.pk]).update(is_active=False)
    patient_url = clinic.patient.get_absolute_url()
    for path, form in (("invite/", {}), ("carers/new/", {"name": "C", "email": carer.email})):
        text = clinician_client.post(patient_url + path, form, follow=True).text
        assert "No invitation was sent" in text
        assert "on its way" not in text
    assert not Mail.objects.exists()
