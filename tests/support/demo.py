"""Query a running demo server."""

DEMO_CLINICIAN_EMAIL = "clinician@demo.invalid"


class DemoApi:
    """The demo clinician's API session."""

    def __init__(self, server):
        self.url = f"{server.url}/api"
        password = server.demo_passwords["clinician"]
        self.session = server.create_api_session(DEMO_CLINICIAN_EMAIL, password)

    def list_recordings(self):
        return self.session.get(f"{self.url}/recordings/").json()["results"]

    def count_recordings(self, status=""):
        query = {"status": status, "page_size": 1}
        return self.session.get(f"{self.url}/recordings/", params=query).json()["count"]
