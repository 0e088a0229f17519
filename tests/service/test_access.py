"""The rules for addresses that other machines reach. No test here opens a socket."""

import sys

import pytest

from coreftree import CoreftreeError


@pytest.fixture
def access():
    from coreftree.service.gate import Access

    return lambda host, token=None, names=(): Access(host, token, names, 1000)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "coref.test", "127.0.0.1.test"])
@pytest.mark.parametrize("token", [None, ""])
def test_any_address_but_loopback_needs_a_token(access, host, token):
    with pytest.raises(CoreftreeError, match="needs a token"):
        access(host, token)


def test_the_command_refuses_before_it_listens(refused, monkeypatch):
    monkeypatch.delenv("COREFTREE_TOKEN", raising=False)
    monkeypatch.setattr("coreftree.service.server.listen", lambda *_: pytest.fail("it would have listened"))
    assert "COREFTREE_TOKEN" in refused("serve", "--host", "0.0.0.0")
    assert "a name alone" in refused("serve", "--allow-host", "http://coref.test")
    assert "ASCII" in refused("serve", "--token", "schlüssel")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "coreftree[serve]" in refused("serve")


@pytest.mark.parametrize(
    ("listening", "allowed", "refused"),
    [
        (
            "127.0.0.1",
            ["localhost:8000", "[::1]:8000", "Coref.test"],
            ["192.0.2.7", "localhost.test", "", "["],
        ),
        ("0.0.0.0", ["localhost", "192.0.2.7:80", "[2001:db8::1]", "coref.test:80"], ["other.test", ""]),
    ],
)
def test_the_hosts_that_it_answers_to(access, listening, allowed, refused):
    from starlette.datastructures import Headers

    rules = access(listening, "secret", ("coref.test",))
    hosts = [*allowed, *refused]
    assert [host for host in hosts if rules.refusal("GET", Headers({"host": host})) is None] == allowed
