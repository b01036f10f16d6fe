"""Generated requests cause no server error, and the portal connects to no other host."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.api_client import ApiClient
from tests.support.server import PORTAL_COMMAND, PortalServer


def test_fuzzed_requests_cause_no_error_or_outbound_connection(tmp_path, synthetic_video):
    if not (strace := shutil.which("strace")):
        pytest.skip("needs strace on the PATH")
    trace_path = tmp_path / "calls"
    # -D leaves the portal as our child, so that it gets our signals.
    strace_command = [
        strace,
        "-Dfqq",
        "--seccomp-bpf",
        "-etrace=connect,sendto,sendmsg",
        "-o",
        trace_path,
    ]
    with PortalServer(tmp_path / "home", command=[*strace_command, *PORTAL_COMMAND]) as server:
        server.command = PORTAL_COMMAND
        api = ApiClient(server)
        recording_id = api.upload(synthetic_video.read_bytes())
        api.wait_for_status(recording_id, "done")
        metadata = {"key": "k", "name": "a.mp4", "size": 10**6}
        path_parameters = {
            "patient_id": api.patient_id,
            "recording_id": recording_id,
            '"path.name"': "video",
            "assessment_id": api.get_recording(recording_id)["assessment"]["id"],
            "upload_id": api.request("POST", api.uploads_path, json=metadata).json()["id"],
        }
        parameter_lines = "".join(
            f'{name} = "{value}"\n' for name, value in path_parameters.items()
        )
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{parameter_lines}")
        # Run last the requests that retract the recording and revoke the token.
        for path_filter in (
            "--exclude-path-regex=retraction|token",
            "--include-path-regex=retraction",
            "--include-path-regex=token",
        ):
            result = subprocess.run(
                [
                    *(sys.executable, "-m", "schemathesis.cli", "run"),
                    *(f"{server.url}/api/schema/?format=json", path_filter),
                    *("--checks=not_a_server_error", "--max-examples=10", "--seed=0"),
                    *("--phases=coverage,fuzzing", "--request-timeout=30"),
                    f"--header=Authorization: Token {api.tokens[0]}",
                ],
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            print(result.stdout[-3000:], result.stderr)
            assert result.returncode == 0
    # The only connection is the supervisor's health check of its own web server.
    own_port = server.url.rpartition(":")[2]
    assert set(re.findall(r"sin6?_port=htons\((\d+)\)", trace_path.read_text())) == {own_port}
