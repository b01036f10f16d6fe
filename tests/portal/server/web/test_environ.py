import pytest

from portal.server.web.environ import ProxyPolicy, build_environ


@pytest.mark.parametrize(
    ("allowed_ips", "proxy_count", "expected_scheme", "expected_addresses"),
    [
        (["127.0.0.1"], 1, "http", None),
        (["127.0.0.1", "192.0.2.0/24"], 1, "https", "203.0.113.1,203.0.113.2"),
        (["*"], 2, "https", "203.0.113.1,203.0.113.2"),
        (["*"], 3, "https", None),
    ],
)
def test_proxy_policy_trusts_only_allowed_peers(
    settings, allowed_ips, proxy_count, expected_scheme, expected_addresses
):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxy_count
    headers = [
        (b"x-forwarded-proto", b"https"),
        (b"x-forwarded-for", b"203.0.113.1"),
        (b"x-forwarded-for", b"203.0.113.2"),
        (b"x_forwarded_for", b"203.0.113.3"),
    ]
    scope = {"method": "GET", "raw_path": b"/", "query_string": b"", "http_version": "1.1"}
    environ = build_environ(
        scope | {"server": None, "client": ("192.0.2.7", 1), "headers": headers}
    )
    ProxyPolicy(allowed_ips, {"X-FORWARDED-PROTO": "https"}).apply(environ)
    assert environ["wsgi.url_scheme"] == expected_scheme
    assert environ.get("HTTP_X_FORWARDED_FOR") == expected_addresses
