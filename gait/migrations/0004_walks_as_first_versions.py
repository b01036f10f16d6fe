from django.db import migrations

# Raise a review alert only for each patient's latest recording, to keep the worklist short.
_BACKFILL_SQL = """
UPDATE gait_recording r SET walked_at = r.uploaded_at, height_cm = p.height_cm
    FROM accounts_patient p WHERE p.id = r.patient_id;
UPDATE gait_recording r SET assessment_id = a.id, height_cm = (a.subject ->> 'height_cm')::float
    FROM gait_assessment a WHERE a.recording_id = r.id;
UPDATE gait_assessment a SET walked_at = r.uploaded_at
    FROM gait_recording r WHERE r.id = a.recording_id;
INSERT INTO gait_alert (id, patient_id, recording_id, reason, detail, created_at)
    SELECT DISTINCT ON (patient_id) gen_random_uuid(), patient_id, id, 50, '', uploaded_at
    FROM gait_recording WHERE assessment_id IS NOT NULL ORDER BY patient_id, uploaded_at DESC;
"""


class Migration(migrations.Migration):
    dependencies = [("gait", "0003_clinic")]

    operations = [migrations.RunSQL(_BACKFILL_SQL, migrations.RunSQL.noop)]
