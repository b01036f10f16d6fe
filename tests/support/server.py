"""Run `gait-portal` as a subprocess, and inspect the processes that it starts."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import requests

from tests.support.waiting import wait_until

PORTAL_COMMAND = (sys.executable, "-m", "portal")


def build_environment(home_directory, **variables):
    """Return an environment for the installation in `home_directory`, without the test settings."""
    excluded_names = ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")
    inherited = {name: value for name, value in os.environ.items() if name not in excluded_names}
    return inherited | {"GAIT_HOME": str(home_directory)} | variables


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def run_portal(home_directory, *arguments, timeout_s=300, **variables):
    """Run `gait-portal` with `arguments` and the environment `variables`; return the result."""
    return subprocess.run(
        [*PORTAL_COMMAND, *arguments],
        env=build_environment(home_directory, **variables),
        capture_output=True,
        text=True,
        timeout=timeout_s,
    )


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def kill_processes(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class PortalServer:
    """`gait-portal serve` on a free port. Entering waits until it is ready; leaving stops it."""

    def __init__(self, home_directory, *options, command=PORTAL_COMMAND, **variables):
        self.home_directory = home_directory
        self.command = command
        self._environment = build_environment(home_directory, **variables)
        self._log_path = home_directory.with_suffix(".log")
        with self._log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *options],
                env=self._environment,
                cwd=home_directory.parent,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        wait_until(lambda: "Ctrl-C" in self.read_log() or self.process.poll() is not None)
        output = self.read_log()
        assert self.process.poll() is None, output
        self.url = "".join(re.findall(r"running at (\S+)/", output))
        self.demo_passwords = dict(re.findall(r"(\w+)@demo\.invalid +(\w+)", output))
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)
        print(self.read_log())

    def read_log(self):
        return self._log_path.read_text()

    def run_command(self, *arguments, **variables):
        """Run another `gait-portal` command in this server's environment; return the result."""
        return subprocess.run(
            [*self.command, *arguments],
            env=self._environment | variables,
            cwd=self.home_directory.parent,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def run_python(self, code):
        """Run `code` in this installation's Django shell, and return what it prints."""
        result = self.run_command("manage", "shell", "-v0", "-c", code)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def create_api_session(self, email, password):
        session = requests.Session()
        session.trust_env = False
        response = session.post(f"{self.url}/api/token/", {"email": email, "password": password})
        response.raise_for_status()
        session.headers["Authorization"] = f"Token {response.json()['token']}"
        return session

    def list_descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def find_processes(self, argument):
        """Return the descendants that have `argument` in their command line."""
        processes = []
        for process in self.list_descendants():
            with suppress(psutil.Error):
                if argument in process.cmdline():
                    processes.append(process)
        return processes

    def find_analysis_process(self):
        """Return the process that has loaded the networks, which is the cluster's largest."""
        return max(self.find_processes("qcluster"), key=lambda process: process.memory_info().rss)

    def get_database_process(self):
        return psutil.Process(int(self._read_postmaster_lines()[0]))

    def get_database_socket_directory(self):
        return self._read_postmaster_lines()[4]

    def _read_postmaster_lines(self):
        return (self.home_directory / "postgres/postmaster.pid").read_text().splitlines()
