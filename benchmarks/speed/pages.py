"""Time the pages and API lists of the large clinic, for one user and for twenty at once."""

import random
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np
import requests

from benchmarks.speed.clips import get_clip, loop_clip
from benchmarks.speed.server import BenchmarkServer, start_server
from benchmarks.speed.timing import BenchmarkConfig, measure_duration_s, print_result

_REQUESTS_PER_PAGE = 40
_CONCURRENT_USER_COUNT = 20
_LOAD_TEST_DURATION_S = 40
_THINK_TIME_RANGE_S = (1, 3)

type SessionsByUsername = Mapping[str, requests.Session]


@dataclass(frozen=True)
class PageRequest:
    url: str
    username: str = "clinician"
    form_data: Mapping[str, str] = field(default_factory=dict)
    """If not empty, the request is a POST."""

    def measure_latency_s(self, sessions: SessionsByUsername) -> float:
        method = "POST" if self.form_data else "GET"
        session = sessions[self.username]
        return measure_duration_s(partial(session.request, method, self.url, data=self.form_data))


def run_benchmarks(config: BenchmarkConfig) -> None:
    with start_server(config) as server:
        pages = build_page_requests(server)
        usernames = {page.username for page in pages.values()}

        def create_sessions() -> SessionsByUsername:
            return {username: server.create_session(username) for username in usernames}

        sessions = create_sessions()
        for name, page in pages.items():
            latencies_s = [page.measure_latency_s(sessions) for _ in range(_REQUESTS_PER_PAGE)]
            print_result(name, _format_percentiles(latencies_s))

        user_sessions = [create_sessions() for _ in range(_CONCURRENT_USER_COUNT)]
        long_clip = loop_clip(get_clip(config, 15), 10)
        recording_id, _ = server.upload_video(sessions["clinician"], long_clip)
        with ThreadPoolExecutor(_CONCURRENT_USER_COUNT) as executor:
            simulate_user = partial(_simulate_user, list(pages.values()))
            results = executor.map(simulate_user, user_sessions, range(_CONCURRENT_USER_COUNT))
            latencies_s = list(chain.from_iterable(results))
        print_result(
            f"{_CONCURRENT_USER_COUNT} users beside a busy worker, {len(latencies_s)} requests",
            _format_percentiles(latencies_s),
        )
        server.wait_for_analysis(sessions["clinician"], recording_id)
        max_rss = max(process.memory_info().rss for process in server.find_processes("gunicorn"))
        print_result("The largest web process", f"{max_rss / 1e6:.0f} MB")


def build_page_requests(server: BenchmarkServer) -> dict[str, PageRequest]:
    """Return the requests to time, by their name in the output."""
    url = server.url
    patient_path = f"/patients/{server.large_patient_id}/"
    audit_url = f"{url}/admin/accounts/auditevent/"
    audit_filter = {"who": "clinician@example.org", "since": "2024-03-01", "until": "2024-03-02"}
    return {
        "Worklist": PageRequest(f"{url}/"),
        "Patient list": PageRequest(f"{url}/patients/"),
        "Patient search": PageRequest(f"{url}/patients/", form_data={"q": "patient a1"}),
        "Patient record, 20 recordings": PageRequest(
            f"{url}/patients/{server.typical_patient_id}/"
        ),
        "Patient record, 1,000 recordings": PageRequest(f"{url}{patient_path}"),
        "Trends, 1,000 recordings": PageRequest(f"{url}{patient_path}trends/"),
        "Recording list, 1,000 recordings": PageRequest(f"{url}{patient_path}walks/"),
        "Assessment": PageRequest(f"{url}/walks/{server.recording_id}/"),
        "Patient's home page, 1,000 recordings": PageRequest(f"{url}{patient_path}", "patient0"),
        "Models": PageRequest(f"{url}/models/"),
        "API: patients": PageRequest(f"{url}/api/patients/"),
        "API: recordings": PageRequest(f"{url}/api/recordings/"),
        "API: one patient's recordings": PageRequest(f"{url}/api{patient_path}recordings/"),
        "API: assessments": PageRequest(f"{url}/api/assessments/"),
        "API: reviews": PageRequest(f"{url}/api/reviews/"),
        "Admin: users": PageRequest(f"{url}/admin/accounts/user/", "admin"),
        "Admin: care teams": PageRequest(f"{url}/admin/accounts/careteam/", "admin"),
        "Admin: failed analyses": PageRequest(f"{url}/admin/gait/failedanalysis/", "admin"),
        "Audit: by patient": PageRequest(audit_url, "admin", {"patient": "R-0"}),
        "Audit: by user and days": PageRequest(audit_url, "admin", audit_filter),
        "Audit: a rare action": PageRequest(audit_url, "admin", {"action": "emergency"}),
    }


def _simulate_user(
    pages: Sequence[PageRequest], sessions: SessionsByUsername, seed: int
) -> list[float]:
    """Request random pages and return their latencies. An error response ends the benchmark."""
    rng = random.Random(seed)
    deadline = time.monotonic() + _LOAD_TEST_DURATION_S
    latencies_s = []
    while time.monotonic() < deadline:
        time.sleep(rng.uniform(*_THINK_TIME_RANGE_S))
        latencies_s.append(rng.choice(pages).measure_latency_s(sessions))
    return latencies_s


def _format_percentiles(latencies_s: list[float]) -> str:
    median_ms, p95_ms = 1000 * np.percentile(latencies_s, (50, 95))
    return f"median {median_ms:.0f} ms, 95th percentile {p95_ms:.0f} ms"
