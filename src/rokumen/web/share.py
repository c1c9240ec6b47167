"""How friends reach the server: over the local network, through a tunnel, or behind a proxy."""

import errno
import re
import shutil
import socket
import subprocess
import sys
import threading
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Final, Self
from urllib.parse import urlsplit

import ifaddr

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook
from rokumen.web import tether

_ = phrasebook(__name__)

LOOPBACK: Final = "127.0.0.1"
VIRTUAL_ADAPTER: Final = re.compile(
    r"virtual|vmware|vpn|tailscale|wireguard|^(docker|br-|bridge|veth|vir|vbox|vmnet|u?tun|tap|wg)",
    re.IGNORECASE,
)
# An error message may name api.trycloudflare.com, which is where tunnels are asked for.
TUNNEL_URL: Final = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
ROOM_PATH: Final = re.compile(r"/r/\S+")
INSTALL_CLOUDFLARED: Final = """\
  Windows  winget install --id Cloudflare.cloudflared
  macOS    brew install cloudflared
  Linux    https://pkg.cloudflare.com/"""


def public_origin(text: str) -> str:
    """An address as a browser will send it back in its Host and Origin headers."""
    with suppress(ValueError):
        url = urlsplit(unicodedata.normalize("NFKC", text).strip())
        extras = (url.username, url.path.strip("/"), url.query, url.fragment)
        name = (url.hostname or "").encode("idna").decode()
        usual_port = {"http": 80, "https": 443}.get(url.scheme)
        if usual_port and re.fullmatch(r"[\w.:-]+", name) and not any(extras):
            host = f"[{name}]" if ":" in name else name
            port = "" if url.port in (None, usual_port) else f":{url.port}"
            return f"{url.scheme}://{host}{port}"
    reason = _("“{url}” is not an address like https://table.example.com, with no path.", url=text)
    raise Refusal("bad_url", reason)


def lan_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[str]:
    """The addresses that neighbours can reach and the internet cannot, the likeliest first."""
    found = [
        (bool(VIRTUAL_ADAPTER.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in adapters
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_lan(IPv4Address(ip.ip))
    ]
    return list(dict.fromkeys(address for *_rank, address in sorted(found)))


def _is_lan(ip: IPv4Address) -> bool:
    return not (ip.is_global or ip.is_loopback or ip.is_link_local or ip.is_unspecified)


def listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            reason = _("This computer is not connected as {address}.", address=address)
            raise Refusal("no_network", reason) from None
        why = _("it is in use") if error.errno == errno.EADDRINUSE else error.strerror
        reason = _(
            "Port {port} cannot be opened: {why}. Choose another with --port.", port=port, why=why
        )
        raise Refusal("bad_port", reason) from None
    # asyncio sets this only on sockets of its own making. Without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def listen_on_lan(port: int) -> list[socket.socket]:
    listeners = []
    for address in lan_addresses(ifaddr.get_adapters()):
        try:
            listeners.append(listen(address, port))
        except Refusal as refusal:
            if refusal.code != "no_network":  # An unplugged adapter may still list its address.
                raise
    if not listeners:
        reason = _("This computer is on no local network. Connect it, or use --share online.")
        raise Refusal("no_network", reason)
    return listeners


class Tunnel:
    """A Cloudflare quick tunnel to a local address, open for the length of a ``with`` block."""

    def __init__(self, target: str, on_lost: Callable[[Words], None], patience: float = 45) -> None:
        self.url = ""
        self._target, self._on_lost, self._patience = target, on_lost, patience
        self._last_words: deque[str] = deque(maxlen=5)
        self._answered, self._closing = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        self._process = self._start()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self._answered.wait(self._patience)
            if not self.url:
                reason = _("cloudflared did not open a tunnel.\n{log}", log=self._log())
                raise Refusal("no_tunnel", reason)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_error: object) -> None:
        self._closing.set()
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        if not (program := shutil.which("cloudflared")):
            reason = _(
                "--share online needs cloudflared, which is free and takes no account. "
                "Install it, open a new terminal and try again.\n{how}",
                how=INSTALL_CLOUDFLARED,
            )
            raise Refusal("no_cloudflared", reason)
        # A tunnel that outlived the server would expose whichever program took its port next.
        tethered = [sys.executable, "-I", "-X", "utf8", tether.__file__, program]
        command = [*tethered, "tunnel", "--no-autoupdate", "--url", self._target]
        try:
            return subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        except OSError as error:
            reason = _("cloudflared did not open a tunnel.\n{log}", log=str(error))
            raise Refusal("no_tunnel", reason) from None

    def _watch(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in (raw.decode(errors="replace").rstrip() for raw in output):
                # It logs the address of each failed request, and an invite is an address.
                self._last_words.append(ROOM_PATH.sub("/r/…", line))
                if not self.url and (found := TUNNEL_URL.search(line)):
                    self.url = found[0]
                    self._answered.set()
        self._answered.set()
        # Ctrl+C stops cloudflared too, a moment before the server hears of it.
        if self.url and not self._closing.wait(0.5):
            self._on_lost(
                _(
                    "The tunnel has closed, so friends cannot connect. The game is saved: "
                    "restart Rokumen and send them the new invite.\n{log}",
                    log=self._log(),
                )
            )

    def _log(self) -> str:
        return "\n".join(f"  {line}" for line in self._last_words.copy())
