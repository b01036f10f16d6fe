"""Fill `Patient.search_text` for existing patients."""

from django.apps.registry import Apps
from django.db import migrations

from accounts.models import normalize_search_text


def fill_search_text(apps: Apps, schema_editor: object) -> None:
    patient_model = apps.get_model("accounts", "Patient")
    patients = list(patient_model.objects.all())
    for patient in patients:
        text = f"{patient.name} {patient.record_number} {patient.birth_date}"
        patient.search_text = normalize_search_text(text)
    patient_model.objects.bulk_update(patients, ["search_text"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_clinic")]

    operations = [migrations.RunPython(fill_search_text, migrations.RunPython.noop)]
