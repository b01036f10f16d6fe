"""The web server's real timeouts: stalled clients are dropped, and slow ones are not."""

import time

from tests.support.server import PortalServer
from tests.support.slow_clients import FILE_SIZE, SlowClients, read_response
from tests.support.waiting import wait_until

_SLOW_DURATION_S = 75


def test_web_server_drops_stalled_clients_and_keeps_slow_ones(tmp_path):
    with PortalServer(tmp_path / "home", "--only", "web") as server, SlowClients(server) as clients:
        for _ in range(10):
            clients.connect()
            clients.start_headers()
            clients.start_upload()
            clients.start_download()
            clients.start_range_download()
        stalled_form = clients.start_form()
        stalled_exports = [clients.start_export() for _ in range(10)]
        slow_form = clients.start_form(len("login=") + _SLOW_DURATION_S)
        slow_download = read_response(clients.start_download())
        received_size = 0
        for _ in range(_SLOW_DURATION_S):
            slow_form.sendall(b"a")
            received_size += len(slow_download.read(2000))
            time.sleep(1)
        assert read_response(slow_form).status == 200
        assert received_size + len(slow_download.read()) == FILE_SIZE
        wait_until(lambda: clients.count_connections() == 0, timeout_s=60)
        assert read_response(stalled_form).status == 408
        assert {read_response(client).status for client in stalled_exports} == {200, 503}
        assert len(read_response(clients.start_export()).read()) > FILE_SIZE
    assert "ERROR" not in server.read_log()
