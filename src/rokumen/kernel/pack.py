"""What packs of every system share. Each system adds its own tables in subclasses."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct

from rokumen.kernel.text import Text, Words

PACK_FORMAT: Final = 1

Problem: TypeAlias = tuple[tuple[str | int, ...], Words]
"""Where in a pack something is wrong, and what."""


def titled(title: str, help: str | None = None, *, refers: str | None = None) -> Meta:
    """Name a field for editors and error messages; title and help are translated.

    ``refers`` names the pack's table whose keys the field holds (as a value, items or keys).
    """
    return Meta(title=title, description=help, extra={"refers": refers} if refers else None)


class Data(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Anything that people write in a pack or character file. Repeat ``kw_only`` in subclasses."""


class Sheet(Data, frozen=True, kw_only=True):
    """A character apart from any game: ready-made in a pack, or carried between rooms."""

    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    profile: Annotated[Text, titled("Profile")] = ""


class Foe(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    icon: Annotated[str, titled("Icon")] = ""
    notes: Annotated[Text, titled("GM's notes")] = ""


class Fight(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    foes: Annotated[dict[str, Annotated[int, Meta(ge=1, le=50)]], titled("Foes", refers="foes")]


class Handout(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    text: Annotated[Text, titled("Text")] = ""
    image: Annotated[str, titled("Image")] = ""


class Scene(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    text: Annotated[Text, titled("Read aloud")] = ""
    notes: Annotated[Text, titled("GM's notes")] = ""
    backdrop: Annotated[str, titled("Backdrop")] = ""
    music: Annotated[str, titled("Music")] = ""
    prepared: Annotated[tuple[str, ...], titled("Prepared fights and checks")] = ()
    handouts: Annotated[tuple[str, ...], titled("Handouts", refers="handouts")] = ()


class RandomTable(Data, frozen=True, kw_only=True):
    name: Annotated[Text, titled("Name")]
    dice: Annotated[str, titled("Dice", "Such as 2D6 or D66.")]
    rows: Annotated[dict[int, Text], titled("Results")]


class Pack(Data, frozen=True, kw_only=True):
    """A game: a world, its data and a scenario."""

    format: int
    system: str
    id: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$"), titled("Id")]
    extends: str = ""
    """The shipped pack that supplies whatever this one leaves out."""
    name: Annotated[Text, titled("Name")]
    about: Annotated[Text, titled("About")] = ""
    credit: Annotated[Text, titled("Credit")] = ""
    characters: Annotated[Mapping[str, Sheet], titled("Ready characters")] = {}
    foes: Annotated[Mapping[str, Foe], titled("Foes")] = {}
    fights: Annotated[Mapping[str, Fight], titled("Prepared fights")] = {}
    scenes: Annotated[dict[str, Scene], titled("Scenes")] = {}
    handouts: Annotated[dict[str, Handout], titled("Handouts")] = {}
    tables: Annotated[dict[str, RandomTable], titled("Random tables")] = {}

    def prepared(self) -> dict[str, Text]:
        """The name of everything that a scene can list as prepared, by key."""
        return {key: fight.name for key, fight in self.fights.items()}

    def problems(self) -> Iterable[Problem]:
        """Mistakes that neither the types nor ``refers`` can catch."""
        return ()
