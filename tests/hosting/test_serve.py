"""`rokumen serve` as a GM runs it."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hosting.serving import client, join_and_chat, new_room, serving, table_page
from tests.support.server import wait_until

posix_only = pytest.mark.skipif(os.name == "nt", reason="Uses signals and shebang lines.")
TUNNEL = "https://six-sided-dice.trycloudflare.com"


def stand_in(folder, name, code):
    path = folder / name
    path.write_text(f"#!{sys.executable}\nimport os, sys, time\n{code}\n", "utf-8")
    path.chmod(0o755)
    return path


@posix_only
def test_the_browser_opens_on_a_link_that_makes_it_the_host(tmp_path):
    browser = stand_in(tmp_path, "browser", "print('Opened', sys.argv[1])")
    with serving(tmp_path, browser=True, BROWSER=str(browser)) as server:
        server.started().says(re.escape(f"Opened http://127.0.0.1:{server.port}/host#{server.key}"))
        with client(server.port) as gm:
            assert gm.post("/host", data={"secret": server.key}).status_code == 303
        if sys.platform == "linux":  # There, 127.0.0.2 reaches whatever listens on all addresses.
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.2", server.port))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
    assert "Traceback" not in server.output


def test_a_second_server_on_the_same_data_is_refused_in_the_gms_language(tmp_path):
    japanese = {"ROKUMEN_LANG": "", "LC_ALL": "ja_JP.UTF-8"}
    with serving(tmp_path / "first", **japanese) as first:
        assert "GM用リンク" in first.started().output
        with serving(tmp_path / "second", "--data", tmp_path / "first" / "data") as second:
            assert "Another Rokumen is already using" in second.refusal()
        assert new_room(first)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with serving(tmp_path, "--port", port) as server:
            assert f"Port {port} cannot be opened: it is in use" in server.refusal()


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "notes.txt").touch()
    with serving(tmp_path, "--data", "notes.txt/games") as server:
        assert "notes.txt" in server.refusal()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2.")
def test_on_a_lan_invites_use_the_address_that_is_printed(tmp_path):
    # A second loopback address plays the network card, so that nothing listens beyond this machine.
    code = "import rokumen.cli, rokumen.web.share as s; s.lan_addresses = lambda _: ['127.0.0.2']"
    program = [sys.executable, "-c", f"{code}; rokumen.cli.main()"]
    with serving(tmp_path, "--share", "lan", program=program) as server:
        room = new_room(server.started())
        address = f"http://127.0.0.2:{server.port}"
        assert f"Shared at: {address}\n" in server.output
        assert "█ ▄▄▄▄▄ █" in server.output  # The corner of a QR code.
        assert f"{address}/r/{room['room']}/join/{room['invite']}" in table_page(server, room)
        join_and_chat(room, address, server.port, "127.0.0.2")


def test_without_cloudflared_the_gm_is_told_how_to_get_it(tmp_path):
    with serving(tmp_path, "--share", "online", PATH=str(tmp_path)) as server:
        assert re.search("Windows .*winget.*macOS .*brew.*Linux", server.refusal(), re.DOTALL)


@pytest.fixture
def online(tmp_path):
    """A server whose cloudflared prints the contents of the file "crash", if any, and dies."""
    code = f"""
open("tunnel", "w").write(f"{{os.getpid()}} {{sys.argv[-1]}}")
print("INF |  {TUNNEL}  |", file=sys.stderr)
while not os.path.exists("crash"):
    time.sleep(0.05)
sys.exit(open("crash").read())"""
    stand_in(tmp_path, "cloudflared", code)
    with serving(tmp_path, "--share", "online", PATH=str(tmp_path)) as server:
        yield server.started()


@posix_only
def test_friends_come_through_the_tunnel_which_closes_with_the_server(online, tmp_path):
    pid, target = (tmp_path / "tunnel").read_text("utf-8").split()
    assert target == f"http://127.0.0.1:{online.port}"
    assert f"Shared at: {TUNNEL}\n" in online.output
    room = new_room(online)
    assert f"{TUNNEL}/r/{room['room']}/join/{room['invite']}" in table_page(online, room)
    join_and_chat(room, TUNNEL, online.port)

    online.process.terminate()
    assert online.process.wait(30) == 0
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)
    assert "has closed" not in online.output


@posix_only
def test_the_tunnel_does_not_outlive_a_killed_server(online, tmp_path):
    pid = int((tmp_path / "tunnel").read_text("utf-8").split()[0])

    def tunnel_is_gone():
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return True
        return False

    assert not tunnel_is_gone()
    online.process.kill()
    try:
        wait_until(tunnel_is_gone)
    finally:
        (tmp_path / "crash").touch()


@posix_only
def test_a_dead_tunnel_is_reported_without_invites_and_play_goes_on(online, tmp_path):
    room = new_room(online)
    log = f"ERR Request failed dest={TUNNEL}/r/{room['room']}/join/{room['invite']} type=http"
    (tmp_path / "log").write_text(log, "utf-8")
    (tmp_path / "log").rename(tmp_path / "crash")
    online.says("(?s)The tunnel has closed.*ERR Request failed.*type=http")
    assert room["invite"] not in online.output
    assert TUNNEL not in table_page(online, room)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed.")
def test_behind_nginx_as_documented_and_with_no_secret_in_any_log(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
    location = re.search("```nginx(.*?)```", manual, re.DOTALL)[1]
    public, key = "https://table.example.com", "a-key-from-the-environment"
    with serving(tmp_path, "--public-url", public, ROKUMEN_HOST_KEY=key) as server:
        server.started()
        server.key, port = key, free_port()
        location = location.replace("6060", str(server.port))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log proxy.log;"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; {location} }} }}",
            "utf-8",
        )
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "proxy.log"])
        try:
            wait_until(lambda: accepts(port))
            room = new_room(server)
            assert f"{public}/r/{room['room']}/join/{room['invite']}" in table_page(server, room)
            token = join_and_chat(room, public, port)
            with client(port, host="other.example.com") as misdirected:
                assert misdirected.get("/").status_code == 403
        finally:
            nginx.terminate()
            nginx.wait(30)
    logs = server.output + (tmp_path / "proxy.log").read_text("utf-8")
    assert [
        secret for secret in (key, token, room["token"], room["invite"]) if secret in logs
    ] == []
