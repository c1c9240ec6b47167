"""``rokumen serve``: run the table."""

import gc
import io
import os
import signal
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final
from urllib.parse import quote

import click

from rokumen.cli.output import data_folder, tell
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import Words, phrasebook

_ = phrasebook(__name__)

PORT: Final = 6060


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where games are saved. By default, in your user data folder.",
)
@click.option(
    "--share",
    type=click.Choice(["lan", "online"]),
    help="Let friends in: on this network, or from anywhere through cloudflared.",
)
@click.option("--public-url", metavar="URL", help="The address of your own reverse proxy.")
@click.option("--no-browser", is_flag=True, help="Do not open the table in a browser.")
def command(
    port: int, data: Path | None, share: str | None, public_url: str | None, no_browser: bool
) -> None:
    """Run the table. Without --share, only this computer can reach it."""
    import webbrowser

    import uvicorn

    from rokumen.web import share as sharing
    from rokumen.web.app import server_config
    from rokumen.web.site import Site

    if share == "online" and public_url:
        reason = _("--share online makes its own address, so leave out --public-url.")
        raise Refusal("bad_options", reason)
    address = sharing.public_origin(public_url) if public_url else ""
    data = data_folder(data)
    site = Site(data, public_url=address)
    server = uvicorn.Server(server_config(site))

    def tunnel_lost(why: Words) -> None:
        site.public_url = ""
        if not server.should_exit:
            click.secho(tell(why), fg="red", err=True)

    # uvicorn raises the signal again once it has stopped. As an exception, it closes the tunnel.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listeners = [stack.enter_context(sharing.listen(sharing.LOOPBACK, port))]
        port = listeners[0].getsockname()[1]
        here = f"http://{sharing.LOOPBACK}:{port}"
        lan: list[str] = []
        if share == "lan":
            listeners += sharing.listen_on_lan(port)
            lan = [f"http://{each.getsockname()[0]}:{port}" for each in listeners[1:]]
            site.public_url = address or lan[0]
        elif share == "online":
            click.echo(tell(_("Opening a tunnel…")))
            site.public_url = stack.enter_context(sharing.Tunnel(here, tunnel_lost)).url

        link = f"{here}/host#{quote(site.host_key, safe='')}"
        _show_sharing(site.public_url, lan, with_qr=share is not None)
        # A service takes its key from the environment, and its output ends up in a log.
        _show_host(f"{here}/host" if os.environ.get("ROKUMEN_HOST_KEY") else link, data)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        # A collection stops every room. Young ones stay short if they come with every move, and
        # full ones, which take a busy server a fifth of a second, are made rare.
        gc.freeze()
        gc.set_threshold(150, 10, 10_000)
        server.run(listeners)


def _show_sharing(address: str, lan: list[str], *, with_qr: bool) -> None:
    if not address:
        click.echo(
            tell(
                _("Only this computer can connect. For friends, add --share online or --share lan.")
            )
        )
        return
    if with_qr:
        _show_qr(address)
    click.echo(tell(_("Shared at: {url}", url=click.style(address, bold=True))))
    click.echo(tell(_("Start a game and send its invite link, which uses this address.")))
    if others := [url for url in lan if url != address]:
        click.echo(tell(_("If friends cannot open it, try --public-url with: {urls}", urls=others)))


def _show_qr(address: str) -> None:
    import segno

    blocks = io.StringIO()
    segno.make_qr(address).terminal(blocks, border=2, compact=True)
    for row in blocks.getvalue().splitlines():
        click.secho(row, fg="bright_white", bg="black")  # A light theme would invert it.


def _show_host(link: str, data: Path) -> None:
    click.echo(tell(_("Games are saved in: {folder}", folder=str(data))))
    click.echo()
    click.echo(tell(_("GM's link (keep it to yourself): {url}", url=click.style(link, bold=True))))
    click.echo(tell(_("Press Ctrl+C to stop.")))
