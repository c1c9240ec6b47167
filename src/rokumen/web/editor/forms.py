"""The pages for one part of a pack, and for one entry of a table."""

from typing import Any, Final
from urllib.parse import parse_qs

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.packs import edits
from rokumen.packs.convert import MAX_FILE_BYTES
from rokumen.packs.shapes import as_data
from rokumen.web.editor.controls import Form, Reading, filled_in
from rokumen.web.editor.desk import desk_of, sole_use
from rokumen.web.editor.editing import ROOT, Editing, new_among
from rokumen.web.editor.outline import ABOUT, Outline, Part
from rokumen.web.editor.versions import is_outdated, version_of
from rokumen.web.entrance import see_other
from rokumen.web.errors import not_found
from rokumen.web.render import language_of
from rokumen.web.site import Request

_ = phrasebook(__name__)

MAX_FORM_FIELDS: Final = 5000


async def sent_form(request: Request) -> Form:
    try:
        text = (await request.body()).decode()
        return parse_qs(text, keep_blank_values=True, max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        reason = _("A form may have at most {n} fields, in UTF-8.", n=MAX_FORM_FIELDS)
        raise Refusal("malformed", reason) from None


def _table(outline: Outline, name: str, key: str = "") -> Part:
    part = outline.part(name)
    if not part.has_entries or (key and key not in outline.entries(part)):
        raise not_found()
    return part


async def _opened(editing: Editing) -> Editing:
    """Note the version of an entry or a part, and show the mistakes that it was saved with."""
    editing.form["was"] = [version_of(editing.stored)]
    if editing.key != "":
        desk = editing.outline.desk
        editing.note(await desk.mistakes(desk.pack), editing.key or "", Reading(editing.root))
    return editing


async def _list(
    request: Request, outline: Outline, part: Part, status: int = 200, **notices: Any
) -> Response[str]:
    notices = {"saved": None, "in_the_way": [], "outdated": False} | notices
    return await outline.page(request, "entries", status, part=part, **notices)


@get("/parts/{part:str}")
async def part_page(
    request: Request, part: FromPath[str], saved: FromQuery[str | None] = None
) -> Response[str]:
    outline = Outline(await desk_of(request))
    found = outline.part(part)
    if found.has_entries:
        return await _list(request, outline, found, saved=saved)
    data = as_data(outline.pack if part == ABOUT else getattr(outline.pack, part))
    form = filled_in(found.shape, ROOT, data, language_of(request))
    editing = await _opened(Editing(outline, found, None, form))
    return await editing.page(request, saved=saved is not None)


@get("/parts/{part:str}/entry")
async def entry_page(
    request: Request,
    part: FromPath[str],
    key: FromQuery[str] = "",
    copy: FromQuery[str] = "",
    group: FromQuery[str] = "",
) -> Response[str]:
    """An entry, a copy of one, or a new one that may start in a group."""
    outline = Outline(await desk_of(request))
    found = _table(outline, part, key or copy)
    data = {outline.grouping(found): group}
    if key or copy:
        data = as_data(outline.entries(found)[key or copy])
    form = filled_in(found.shape.item, ROOT, data, language_of(request)) | {"key": [key]}
    return await (await _opened(Editing(outline, found, key, form))).page(request)


@post(["/parts/{part:str}", "/parts/{part:str}/entry"], request_max_body_size=MAX_FILE_BYTES)
async def submit(request: Request, part: FromPath[str], key: FromQuery[str] = "") -> Response[Any]:
    async with sole_use(request) as desk:
        outline, form = Outline(desk), await sent_form(request)
        found = outline.part(part)
        if "overwrite" in form:  # Only the version that was warned of, not a still later one.
            form |= {"was": form["overwrite"], "save": [""]}
        # An entry that another tab has deleted meanwhile can only be saved as a new one.
        entry = (key if key in outline.entries(found) else "") if found.has_entries else None
        editing = Editing(outline, found, entry, form)
        if "save" not in form:
            return await editing.reshaped(language_of(request)).page(request)
        if (saved := await editing.save(anyway=form["save"] == ["anyway"])) is None:
            return await editing.page(request, 409 if editing.outdated else 422)
    return see_other(desk.url("parts", part, saved=saved))


@post("/parts/{part:str}/delete")
async def delete(
    request: Request, part: FromPath[str], key: FromQuery[str], was: FromQuery[str | None] = None
) -> Response[Any]:
    async with sole_use(request) as desk:
        found = _table(outline := Outline(desk), part)
        if is_outdated(was, entry := outline.entries(found).get(key)):
            return await _list(request, outline, found, 409, outdated=True)
        if entry is None:
            raise not_found()
        pack = edits.without(desk.pack, part, key)
        if in_the_way := await new_among(await desk.mistakes(pack), desk):
            return await _list(request, outline, found, 422, in_the_way=in_the_way)
        await desk.save(pack)
    return see_other(desk.url("parts", part))


@post("/parts/{part:str}/move")
async def move(
    request: Request,
    part: FromPath[str],
    key: FromQuery[str],
    to: FromQuery[int],
    was: FromQuery[str | None] = None,
) -> Response[Any]:
    async with sole_use(request) as desk:
        found = _table(outline := Outline(desk), part)
        if is_outdated(was, list(entries := outline.entries(found))):
            return await _list(request, outline, found, 409, outdated=True)
        if key not in entries:
            raise not_found()
        await desk.save(edits.moved(desk.pack, part, key, min(to, len(entries))))
    return see_other(desk.url("parts", part))


HANDLERS: Final = [part_page, entry_page, submit, delete, move]
