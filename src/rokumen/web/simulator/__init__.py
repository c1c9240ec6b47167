"""The fight simulator: ``/simulate`` for the host, ``/r/{room}/simulate`` for a room's GM."""

import asyncio
from collections.abc import Mapping
from typing import Final
from urllib.parse import urlencode

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, URLEncodedBody
from litestar.response import Redirect

from rokumen.kernel.pack import Pack
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.packs import Library
from rokumen.simulate.matchup import MAX_OF_A_KIND, POLICIES
from rokumen.systems import system
from rokumen.web import access
from rokumen.web.entrance import see_other
from rokumen.web.errors import STATUS
from rokumen.web.render import page
from rokumen.web.simulator.bench import Bench
from rokumen.web.simulator.runs import Run, Runs
from rokumen.web.site import Request, site_of

_ = phrasebook(__name__)

HOSTS_PAGE: Final = "/simulate"
PAGES: Final = [HOSTS_PAGE, "/r/{room:str}/simulate"]


@get(PAGES)
async def simulator(
    request: Request, room: FromPath[str] = "", fight: FromQuery[str] = "", run: FromQuery[str] = ""
) -> Response[str]:
    """A run that the server has forgotten gives a fresh form."""
    bench = await _bench(request, room)
    found = _runs(request).find(bench.path, run)
    return await _page(request, bench, found.typed if found else bench.suggestion(fight), found)


@post(PAGES)
async def start(
    request: Request, data: URLEncodedBody[dict[str, str]], room: FromPath[str] = ""
) -> Response[str] | Redirect:
    bench = await _bench(request, room)
    try:
        simulation = await asyncio.to_thread(bench.simulation, data)
        run = _runs(request).start(bench.path, simulation, data)
    except Refusal as refusal:
        return await _page(request, bench, data, None, refusal)
    which = {} if room else {key: request.query_params.get(key, "") for key in ("system", "pack")}
    return see_other(f"{bench.path}?{urlencode(which | {'run': run.id})}#answer")


@get([f"{path}/{{run:str}}" for path in PAGES])
async def progress(request: Request, run: FromPath[str], room: FromPath[str] = "") -> Response[str]:
    return _answer(request, await _run(request, room, run))


@post([f"{path}/{{run:str}}/cancel" for path in PAGES], status_code=200)
async def cancel(request: Request, run: FromPath[str], room: FromPath[str] = "") -> Response[str]:
    found = await _run(request, room, run)
    found.stop(_("Cancelled."))
    return _answer(request, found)


def _runs(request: Request) -> Runs:
    runs: Runs = request.app.state.setdefault("simulator_runs", Runs())
    return runs


async def _run(request: Request, room: str, run: str) -> Run:
    if room:
        await access.require_gm(request, room)
    else:
        access.require_host(request)
    return _runs(request).get(f"/r/{room}/simulate" if room else HOSTS_PAGE, run)


async def _bench(request: Request, room: str) -> Bench:
    if room:
        return Bench.of_room(await access.require_gm(request, room))
    access.require_host(request)
    pack = await asyncio.to_thread(_chosen_pack, request)
    return Bench(HOSTS_PAGE, pack, pack.characters)


def _chosen_pack(request: Request) -> Pack:
    """The one in the address, or else the first of the system in it."""
    system_id, pack_id = (request.query_params.get(key, "") for key in ("system", "pack"))
    if not pack_id:
        packs = _packs(request)
        return next((pack for pack in packs if pack.system == system_id), packs[0])
    pack: Pack = Library.of(site_of(request).data).get(system_id, pack_id)
    return pack


def _packs(request: Request) -> list[Pack]:
    listing = Library.of(site_of(request).data).listing()
    return [listed.pack for listed in listing if listed.ready and listed.pack.foes]


async def _page(
    request: Request,
    bench: Bench,
    typed: Mapping[str, str],
    run: Run | None,
    refusal: Refusal | None = None,
) -> Response[str]:
    return page(
        request,
        "simulator/page.html",
        STATUS.get(refusal.code, 400) if refusal else 200,
        bench=bench,
        typed=typed,
        run=run,
        refusal=refusal,
        packs=await asyncio.to_thread(_packs, request) if bench.path == HOSTS_PAGE else [],
        system=system,
        policies=POLICIES,
        most_foes=MAX_OF_A_KIND,
    )


def _answer(request: Request, run: Run) -> Response[str]:
    return page(request, "simulator/answer.html", run=run, refusal=None)


router = Router("/", route_handlers=[simulator, start, progress, cancel], include_in_schema=False)
