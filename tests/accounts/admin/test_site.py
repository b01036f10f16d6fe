"""Who may open the admin site, and what it exposes."""


def test_admin_site_exposes_no_patients_or_schedules(admin_client, clinic):
    team_url = f"/admin/accounts/careteam/{clinic.patient.care_team.pk}"
    for url in ("/admin/", "/admin/accounts/user/", f"{team_url}/change/"):
        assert admin_client.get(url).status_code == 200
        assert "Test Patient" not in admin_client.get(url).text
    assert admin_client.get(f"{team_url}/delete/").status_code == 403
    assert admin_client.get("/admin/django_q/schedule/add/").status_code == 404


def test_admin_site_for_clinician_is_forbidden(client, clinic):
    client.force_login(clinic.clinician)
    assert client.get("/admin/accounts/user/", follow=True).status_code == 403
