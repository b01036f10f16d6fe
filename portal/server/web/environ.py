"""Translate an ASGI scope into a WSGI environ, and apply the proxy policy."""

import sys
from collections.abc import Collection, Mapping
from io import BytesIO
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import unquote_to_bytes

from django.conf import settings

type Environ = dict[str, Any]

_UNPREFIXED_HEADERS = ("CONTENT_LENGTH", "CONTENT_TYPE")


class ProxyPolicy:
    """Accept forwarding headers only from the peers in `FORWARDED_ALLOW_IPS`."""

    def __init__(self, allowed_ips: Collection[str], scheme_headers: Mapping[str, str]) -> None:
        self._trusts_any_peer = "*" in allowed_ips
        self._networks = [ip_network(address) for address in allowed_ips if address != "*"]
        self._https_values = {_get_key(name): value for name, value in scheme_headers.items()}

    def apply(self, environ: Environ) -> None:
        is_trusted = self._is_trusted(environ["REMOTE_ADDR"])
        is_https = [
            environ[key] == value for key, value in self._https_values.items() if key in environ
        ]
        if is_trusted and is_https and all(is_https):
            environ["wsgi.url_scheme"] = "https"
        # allauth raises if the header lists fewer addresses than there are proxies.
        address_count = environ.get("HTTP_X_FORWARDED_FOR", "").count(",") + 1
        if not is_trusted or address_count < settings.ALLAUTH_TRUSTED_PROXY_COUNT:
            environ.pop("HTTP_X_FORWARDED_FOR", None)

    def _is_trusted(self, peer: str) -> bool:
        return self._trusts_any_peer or (
            bool(peer) and any(ip_address(peer) in network for network in self._networks)
        )


def build_environ(scope: Mapping[str, Any]) -> Environ:
    """Return the environ for `scope`, with an empty `wsgi.input`."""
    server_name, server_port = scope["server"] or ("localhost", 0)
    environ: Environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": server_name,
        "SERVER_PORT": str(server_port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, raw_value in scope["headers"]:
        # X_Forwarded_For would map to the same key as the proxy's X-Forwarded-For.
        if b"_" in name:
            continue
        key = _get_key(name.decode("latin-1"))
        value = raw_value.decode("latin-1")
        separator = "; " if key == "HTTP_COOKIE" else ","
        environ[key] = f"{environ[key]}{separator}{value}" if key in environ else value
    if "HTTP_TRANSFER_ENCODING" in environ:
        # Django does not read chunked bodies, and Content-Length does not describe one.
        environ.pop("CONTENT_LENGTH", None)
    return environ


def _get_key(header_name: str) -> str:
    key = header_name.upper().replace("-", "_")
    return key if key in _UNPREFIXED_HEADERS else f"HTTP_{key}"
