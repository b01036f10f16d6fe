from django.db import migrations

# A child's recording stores the patient's height at upload time, which is valid for a video filmed
# around then. A height that differs from the first version's was entered for the recording date.
_SEED_CHILD_HEIGHTS = """
INSERT INTO accounts_heightmeasurement (patient_id, measured_on, height_cm)
    SELECT DISTINCT ON (patient_id, measured_on) patient_id, measured_on, height_cm FROM (
        SELECT r.patient_id, r.height_cm, r.uploaded_at,
            CASE WHEN r.height_cm <> (a.subject ->> 'height_cm')::float OR r.uploaded_at - r.walked_at < interval '60 days'
                THEN r.walked_at ELSE r.uploaded_at END::date AS measured_on
        FROM gait_recording r
        JOIN accounts_patient p ON p.id = r.patient_id
        LEFT JOIN gait_assessment a ON a.recording_id = r.id AND a.version = 1
        WHERE r.retracted_at IS NULL AND r.walked_at < p.birth_date + interval '18 years'
    ) heights ORDER BY patient_id, measured_on, uploaded_at DESC
    ON CONFLICT DO NOTHING;
INSERT INTO accounts_heightmeasurement (patient_id, measured_on, height_cm)
    SELECT id, CURRENT_DATE, height_cm FROM accounts_patient p
    WHERE CURRENT_DATE < birth_date + interval '18 years' AND height_cm IS NOT NULL AND height_cm IS DISTINCT FROM (
        SELECT height_cm FROM accounts_heightmeasurement WHERE patient_id = p.id ORDER BY measured_on DESC LIMIT 1)
    ON CONFLICT (patient_id, measured_on) DO UPDATE SET height_cm = EXCLUDED.height_cm;
"""
# Reasons 10 and 15 are a reported fall and a reported decline. A retraction used to close them.
_REOPEN_SELF_REPORTS = """
UPDATE gait_alert a SET closed_at = NULL, closed_by_id = NULL, recording_id = NULL
    FROM gait_recording r
    WHERE r.id = a.recording_id AND a.reason IN (10, 15) AND a.closed_at >= r.retracted_at;
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_heights_and_consent_authors"), ("gait", "0009_pending_corrections_and_duplicates")]

    operations = [migrations.RunSQL(_SEED_CHILD_HEIGHTS + _REOPEN_SELF_REPORTS, migrations.RunSQL.noop)]
