"""The public pages about dice: exact odds, and help for the commands."""

from collections.abc import Mapping
from typing import Final

import anyio
from anyio import to_process
from litestar import Response, Router, get
from litestar.params import FromPath

from rokumen.asking import find_question, questions, report_on
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.notation import COMMON_HELP, DICE_BOT
from rokumen.odds.questions import as_typed
from rokumen.odds.report import Report
from rokumen.rolling import dice_system
from rokumen.systems import SYSTEMS, system
from rokumen.web.errors import STATUS, not_found
from rokumen.web.limits import RateLimit
from rokumen.web.render import page
from rokumen.web.site import Request

_ = phrasebook(__name__)

EXAMPLES: Final = ("3D6+2>=12", "4D6KH3", "2D20KL1>=11", "8B6>=5", "3U6[6]>=8", "1D6*1D6", "100D6")
PATIENCE: Final = 20
"""Seconds, including the wait for other people's questions."""


@get(["/odds", "/odds/{name:str}"])
async def odds(request: Request, name: FromPath[str] = "") -> Response[str]:
    question = find_question(name)
    if name and not question:
        raise not_found()
    example = question.example if question else {"text": EXAMPLES[0]}
    typed = dict(request.query_params) or dict(example)
    report, refusal = None, None
    try:
        report = await _report(request, name, typed)
    except Refusal as error:
        refusal = error
    return page(
        request,
        "odds_page/odds.html",
        STATUS.get(refusal.code, 400) if refusal else 200,
        menu=[(system(id_).name, questions(id_)) for id_ in SYSTEMS],
        name=name,
        question=question,
        typed=typed,
        as_typed=as_typed,
        examples=EXAMPLES,
        report=report,
        refusal=refusal,
    )


async def _report(request: Request, name: str, typed: Mapping[str, str]) -> Report:
    """In one other process: long multiplication holds the interpreter, so a thread would not do."""
    state = request.app.state
    limit = state.setdefault("odds_limit", RateLimit(burst=60, per_second=4))
    limit.spend(request.client and request.client.host)
    worker = state.setdefault("odds_worker", anyio.CapacityLimiter(1))
    with anyio.move_on_after(PATIENCE):
        return await to_process.run_sync(report_on, name, typed, cancellable=True, limiter=worker)
    raise Refusal("too_fast", _("The server is busy with other odds. Try again in a moment."))


@get("/help/dice")
async def dice_help(request: Request) -> Response[str]:
    sections = [
        (DICE_BOT.id, _("Common commands"), COMMON_HELP),
        *((id_, system(id_).name, dice_system(id_).commands) for id_ in SYSTEMS),
    ]
    return page(request, "odds_page/help.html", sections=sections)


router = Router("/", route_handlers=[odds, dice_help], include_in_schema=False)
