import csv
import io

import pytest


@pytest.mark.slow
def test_csv_escapes_formulas_and_preserves_numbers(
    assessed_recording, sign_review, clinician_client, clinic
):
    clinic.patient.name = "=1+1"
    clinic.patient.save()
    sign_review(assessed_recording, comment='Fine;@SUM(A1)\n -2, "so"')
    text = clinician_client.get("/api/export/csv/").getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text, newline=""))
    assert row["name"] == "'=1+1"
    assert row["comment"] == "Fine;'@SUM(A1)\n' -2, \"so\""
    assert assessed_recording.assessment.measures
    for key, measure in assessed_recording.assessment.measures.items():
        assert float(row[key]) == measure["value"]
        assert float(row[f"{key}_low"]) == measure["low"]
        assert float(row[f"{key}_high"]) == measure["high"]
