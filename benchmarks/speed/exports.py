"""Time the reports, the exports and the patient import in the large clinic."""

import time
from functools import partial

import requests

from benchmarks.speed.server import BenchmarkServer, start_server
from benchmarks.speed.timing import (
    BenchmarkConfig,
    measure_duration_s,
    measure_median_durations_s,
    print_result,
    sample_memory_mb,
)

# The whole FHIR export would be 10 GB.
_EXPORT_TIMEOUT_S = 120


def run_benchmarks(config: BenchmarkConfig) -> None:
    with start_server(config) as server:
        session = server.create_session()
        _time_reports(server, session)
        for export_format in ("csv", "fhir"):
            _time_export(server, session, export_format)
        _time_import_preview(server, session)


def _time_reports(server: BenchmarkServer, session: requests.Session) -> None:
    paths = {
        "PDF: an assessment": f"assessments/{server.assessment_id}/pdf/",
        "PDF: progress over 20 recordings": f"patients/{server.typical_patient_id}/pdf/",
        "PDF: progress over 1,000 recordings": f"patients/{server.large_patient_id}/pdf/",
        "API: trends over 1,000 recordings": f"patients/{server.large_patient_id}/trends/",
    }
    for name, path in paths.items():
        send_request = partial(session.get, f"{server.url}/api/{path}")
        (duration_s,) = measure_median_durations_s(send_request, round_count=5)
        print_result(name, f"{duration_s:.2f} s")


def _time_export(server: BenchmarkServer, session: requests.Session, export_format: str) -> None:
    byte_count = 0
    first_byte_s = 0.0
    with sample_memory_mb(partial(server.find_processes, "gunicorn")) as samples_mb:
        started_at = time.perf_counter()
        with session.get(f"{server.url}/api/export/{export_format}/", stream=True) as response:
            for chunk in response.iter_content(2**16):
                elapsed_s = time.perf_counter() - started_at
                byte_count += len(chunk)
                first_byte_s = first_byte_s or elapsed_s
                if elapsed_s > _EXPORT_TIMEOUT_S:
                    break
    suffix = ", truncated" if elapsed_s > _EXPORT_TIMEOUT_S else ""
    print_result(
        f"{export_format.upper()} of the whole clinic{suffix}",
        f"{byte_count / 1e6:.0f} MB in {elapsed_s:.0f} s; first byte {first_byte_s:.1f} s; "
        f"web server RSS +{max(samples_mb) - samples_mb[0]:.0f} MB",
    )


def _time_import_preview(server: BenchmarkServer, session: requests.Session) -> None:
    rows = "".join(f"New {index},1950-02-28,170,N-{index}\n" for index in range(10_000))
    files = {"file": ("patients.csv", f"Name,DOB,Height,MRN\n{rows}")}
    duration_s = measure_duration_s(
        partial(session.post, f"{server.url}/patients/import/", files=files)
    )
    print_result("Import: validating 10,000 patients", f"{duration_s:.1f} s")
