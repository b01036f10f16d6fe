import pytest


@pytest.mark.slow
def test_comparison_reports_change_only_within_series(create_assessed_recording, clinician_client):
    baseline = create_assessed_recording(1.2, days_ago=9)
    slower = create_assessed_recording(0.8, days_ago=5)
    with_aid = create_assessed_recording(0.8, aid="stick")

    def get_comparison_page(first, second):
        url = f"/compare/?walk={first.assessment_id}&walk={second.assessment_id}"
        response = clinician_client.get(url)
        assert response.status_code == 200
        return response.text

    page = get_comparison_page(slower, baseline)
    assert "-0.40" in page
    assert "Possibly worse" in page
    assert "Possibly worse" not in get_comparison_page(baseline, with_aid)


def test_comparison_rejects_malformed_id(clinician_client):
    assert clinician_client.get("/compare/?walk=x").status_code == 400
