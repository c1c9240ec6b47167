"""Scenes, handouts, portraits and the shared memo."""

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook
from rokumen.table.commands.base import PLAYERS, Key, TableCommand, own_character, tidy_text
from rokumen.table.draft import Draft
from rokumen.table.records import GM_SEAT, Role

_ = phrasebook(__name__)

T = TypeVar("T")


def prepared(table: Mapping[str, T], key: str) -> T:
    if key not in table:
        raise Refusal("not_prepared", _("The room's pack has no “{key}”.", key=key))
    return table[key]


class ShowScene(TableCommand, frozen=True):
    """Switch to a prepared scene, with its backdrop and music, and read it aloud."""

    key: Key

    async def run(self, draft: Draft) -> None:
        scene = prepared(draft.pack.scenes, self.key)
        if draft.setup.scene not in {"", self.key} and (wrap_up := draft.game().scene_ended()):
            draft.play(wrap_up)
        draft.update(scene=self.key, backdrop=scene.backdrop, music=scene.music)
        draft.announce(scene.name, tone="heading")
        if scene.text:
            draft.announce(scene.text)


class SetStage(TableCommand, frozen=True):
    """Change the backdrop or the music until the next scene."""

    backdrop: Key | None = None
    music: Key | None = None

    async def run(self, draft: Draft) -> None:
        if self.backdrop is not None:
            draft.update(backdrop=self.backdrop)
        if self.music is not None:
            draft.update(music=self.music)


class HandOut(TableCommand, frozen=True):
    """Say which seats hold a handout. With none, it is taken back."""

    key: Key
    seats: tuple[Key, ...]

    async def run(self, draft: Draft) -> None:
        handout, handed = prepared(draft.pack.handouts, self.key), draft.setup.handed
        holders = tuple(dict.fromkeys(draft.member(seat).id for seat in self.seats))
        draft.update(handed=handed | {self.key: holders})
        if new := [seat for seat in holders if seat not in handed.get(self.key, ())]:
            draft.announce(_("New handout: {name}", name=handout.name), (GM_SEAT, *new))


class WriteMemo(TableCommand, frozen=True):
    """Replace the shared memo. ``was`` guards against writing over someone else's change."""

    roles: ClassVar[frozenset[Role]] = PLAYERS

    text: str
    was: str | None = None

    async def run(self, draft: Draft) -> None:
        if self.was not in {None, draft.setup.memo}:
            reason = _("Someone changed the memo meanwhile. Copy your text and open it again.")
            raise Refusal("stale", reason)
        draft.update(memo=tidy_text(_("Shared memo"), self.text))


class ClearPortrait(TableCommand, frozen=True):
    roles: ClassVar[frozenset[Role]] = PLAYERS

    who: Key

    async def run(self, draft: Draft) -> None:
        set_portrait(draft, self.who, "")


def set_portrait(draft: Draft, who: str, picture: str) -> None:
    """Not a command: naming a picture would let a player see one that is still secret."""
    own_character(draft, who)
    draft.update(portraits=draft.setup.portraits | {who: picture})


class WriteNotes(TableCommand, frozen=True):
    """Set a character's own chat palette, one line each, and its private notes."""

    roles: ClassVar[frozenset[Role]] = PLAYERS

    who: Key
    palette: str = ""
    notes: str = ""

    async def run(self, draft: Draft) -> None:
        own_character(draft, self.who)
        draft.update(
            palettes=draft.setup.palettes | {self.who: tidy_text(_("Chat palette"), self.palette)},
            notes=draft.setup.notes | {self.who: tidy_text(_("Notes"), self.notes)},
        )
