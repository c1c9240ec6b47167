import os
import sys

import pytest
from ifaddr import IP, Adapter

from rokumen.kernel.refusal import Refusal
from rokumen.web import share


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://table.example.com/", "https://table.example.com"),
        (" HTTPS://Table.Example.com:443 ", "https://table.example.com"),
        ("ｈｔｔｐ：／／ｔａｂｌｅ．ｅｘａｍｐｌｅ：８０８０", "http://table.example:8080"),
        ("https://六面.example", f"https://{'六面'.encode('idna').decode()}.example"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_a_public_url_is_kept_as_browsers_write_it(typed, origin):
    assert share.public_origin(typed) == origin


@pytest.mark.parametrize(
    "typed",
    ["example.com", "https://", "ftp://a.example", "https://a.example/table", "http://a.example:x"],
)
def test_an_unusable_public_url_is_refused(typed):
    with pytest.raises(Refusal, match="is not an address like"):
        share.public_origin(typed)


def test_the_home_network_comes_first_and_public_addresses_not_at_all():
    cards = {
        "Software Loopback Interface 1": "127.0.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "docker0": "172.17.0.1",
        "Unplugged Ethernet": "169.254.3.4",
        "ppp0": "93.184.215.14",
        "Ethernet": "10.0.0.5",
        "Wi-Fi": "192.168.11.7",
        "IPv6": ("fe80::1", 0, 2),
    }
    adapters = [Adapter(name, name, [IP(ip, 24, name)]) for name, ip in cards.items()]
    assert share.lan_addresses(adapters) == [
        "192.168.11.7",
        "10.0.0.5",
        "192.168.56.1",
        "172.17.0.1",
    ]


def test_sharing_with_no_network_is_refused(monkeypatch):
    monkeypatch.setattr("ifaddr.get_adapters", list)
    with pytest.raises(Refusal, match="no local network"):
        share.listen_on_lan(0)


@pytest.mark.skipif(os.name == "nt", reason="Uses a shebang line.")
@pytest.mark.parametrize(
    ("code", "patience", "told"),
    [
        (
            "exit('failed to request: Post \"https://api.trycloudflare.com/tunnel\"')",
            60,
            "failed to",
        ),
        ("import time; time.sleep(600)", 0.2, "did not open"),
    ],
)
def test_a_tunnel_that_never_opens_is_refused(tmp_path, monkeypatch, code, patience, told):
    (tmp_path / "cloudflared").write_text(f"#!{sys.executable}\n{code}", "utf-8")
    (tmp_path / "cloudflared").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match=told), share.Tunnel("http://127.0.0.1:0", print, patience):
        pass


@pytest.mark.skipif(os.name == "nt", reason="Uses a shebang line.")
def test_a_cloudflared_that_cannot_be_run_is_refused(tmp_path, monkeypatch):
    (tmp_path / "cloudflared").write_text(f"#!{tmp_path}/missing", "utf-8")
    (tmp_path / "cloudflared").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    tunnel = share.Tunnel("http://127.0.0.1:0", print)
    with pytest.raises(Refusal, match=r"tunnel\.\n[^\n]*No such file"), tunnel:
        pass
