"""`gait-portal serve`: start the database, the web server and the workers, and supervise them."""

import os
import signal
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPException
from threading import Event

from django.conf import settings

from ml.core.cpu import CORES_SHARED_BY_ENV_VAR, get_core_count
from ml.pose.weights import ensure_weights
from portal.cli.tables import format_table
from portal.errors import SetupError
from portal.home import ensure_private_directory, get_home_directory, lock_home_directory
from portal.server.database import ensure_database
from portal.server.services import AnalysisWorker, BackgroundWorker, Service, WebServer
from portal.server.startup import migrate_database

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run_command(port: int, demo: bool, only: str | None) -> int:
    """Serve until a stop signal arrives. `only` is "web", "workers" or None for both."""
    _validate_options(demo, only)
    has_web_server = only != "workers"
    has_workers = only != "web"
    stop_event = Event()
    with ExitStack() as stack:
        stack.enter_context(lock_home_directory())
        listener = stack.enter_context(_create_listener(port)) if has_web_server else None
        if listener:
            port = listener.getsockname()[1]
        os.environ.update(GAIT_PORT=str(port), GAIT_DEMO=str(demo))
        if has_workers:
            ensure_weights()
        # From here on a signal only sets `stop_event`, so that no service is left half started.
        for signal_number in _STOP_SIGNALS:
            signal.signal(signal_number, lambda *_: stop_event.set())
        embedded_database = stack.enter_context(ensure_database())
        migrate_database(embedded_database)

        # These import models, and Django can be set up only once DATABASE_URL is known.
        from portal.demo.clinic import activate_demo, deactivate_demo
        from portal.server.supervisor import OnDemandTrainer, supervise_services

        if demo:
            demo_credentials = activate_demo()
        else:
            demo_credentials = []
            deactivate_demo()

        services = _start_services(listener, has_workers)
        for service in services:
            stack.callback(service.stop)
        trainer = OnDemandTrainer() if has_workers else None
        if trainer:
            stack.callback(trainer.stop)
        if demo:
            demo_seeder = Service("demo", ["portal.demo"])
            stack.callback(demo_seeder.stop)

        if has_web_server:
            _wait_for_web_server(port)
            _print_banner(demo_credentials)
        print("Press Ctrl-C to stop.", flush=True)
        supervise_services(services, trainer, embedded_database, stop_event)
        print("\nStopping...", flush=True)
    return 0


def _validate_options(demo: bool, only: str | None) -> None:
    if demo and only:
        raise SetupError("--demo cannot be used with --only: it needs the web server and a worker.")
    if os.environ.get("GAIT_PUBLIC_URL") and not os.environ.get("EMAIL_URL") and not demo:
        raise SetupError(
            "Set EMAIL_URL: with GAIT_PUBLIC_URL set, alerts and invitations need an SMTP server."
        )


def _create_listener(port: int) -> socket.socket:
    on_all_addresses = os.environ.get("GAIT_LISTEN_ON_ALL_ADDRESSES") == "1"
    if on_all_addresses and not os.environ.get("GAIT_PUBLIC_URL"):
        raise SetupError("Set GAIT_PUBLIC_URL: GAIT_LISTEN_ON_ALL_ADDRESSES=1 requires HTTPS.")
    try:
        return socket.create_server(("" if on_all_addresses else "127.0.0.1", port))
    except OSError as error:
        raise SetupError(f"Port {port} is not free. Choose another with --port.") from error


def _start_services(listener: socket.socket | None, has_workers: bool) -> list[Service]:
    # The services inherit these, so that the analysis workers divide the cores between them.
    os.environ[CORES_SHARED_BY_ENV_VAR] = str(max(settings.WORKERS, 1))
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(get_core_count()))
    services: list[Service] = []
    if has_workers:
        services.append(BackgroundWorker())
        services.extend(AnalysisWorker() for _ in range(settings.WORKERS))
    if listener:
        services.append(WebServer(listener))
    return services


def _wait_for_web_server(port: int) -> None:
    # The socket is already listening, so this request blocks until a web process accepts it.
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        try:
            connection.request("GET", "/healthz")
            connection.getresponse()
        except (OSError, HTTPException) as error:
            raise SetupError("The web server did not start; its error is above.") from error


def _print_banner(demo_credentials: list[tuple[str, str, str]]) -> None:
    from accounts.models import Role, User

    print(f"\nGait Portal is running at {settings.SITE_URL}/\n")
    if demo_credentials:
        print("Synthetic demo clinic. These passwords are new at every start:")
        print(format_table(demo_credentials, indent="  "))
        print("At the first start, its recordings take a minute to appear.\n")
    elif not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        print("Create the first admin with: gait-portal manage createsuperuser\n")
    print(f"Data is kept in {get_home_directory()}")
    if not os.environ.get("EMAIL_URL"):
        print(f"EMAIL_URL is not set, so mail is written to {ensure_private_directory('mail')}")
