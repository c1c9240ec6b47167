"""The optional rules that burden a character: ethics, infection and symptoms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Self

from rokumen.kernel.commands import Place
from rokumen.kernel.fields import Choice, Fields, Line, Range
from rokumen.kernel.seat import Id, Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.characters import cast
from rokumen.systems.twenty_d.characters.character import Character, Mark
from rokumen.systems.twenty_d.characters.marks import mark, unmark
from rokumen.systems.twenty_d.characters.pools import test_fall
from rokumen.systems.twenty_d.offers import Play, ability_options, list_options
from rokumen.systems.twenty_d.sheets import Symptom
from rokumen.systems.twenty_d.terms import Ability, Ailment

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


def symptom_name(symptom: Symptom) -> Words:
    if symptom.kind in (Ailment.PALSY, Ailment.AGONY):
        return _("{effect} ({use})", effect=symptom.kind.label, use=symptom.ability.label)
    return symptom.kind.label


def afflict(game: TwentyD, who: Id, symptom: Symptom) -> None:
    """20D-OPT-07. Symptom B may kill at once."""
    victim = game.character(who)
    if symptom in victim.symptoms:
        return
    game.change(who, symptoms=(*victim.symptoms, symptom))
    game.tell(
        _("{who}: {condition}", who=victim.name, condition=symptom_name(symptom)), tone="harm"
    )
    if symptom.kind is Ailment.CHANGE:
        cast.change_background(game, who, symptom.list)
    test_fall(game, who)


def infect(game: TwentyD, who: Id, attacker: Id, fours: int) -> None:
    """Only the fours of a defence resist, however little damage got through (20D-OPT-06, R62)."""
    role = game.role(attacker)
    if game.settings.infection and role.infectivity > fours:
        victim = game.change(who, marks=game.character(who).marks | {Mark.INFECTED})
        game.tell(_("{who} is infected.", who=victim.name), tone="harm", reveals=True)
        if role.symptom and game.settings.symptoms:
            afflict(game, who, role.symptom)


class _Burden(Play, frozen=True):
    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True

    def bearer(self, game: TwentyD) -> Character | None:
        who = game.character(self.who)
        return who if who.in_party and not who.gone and not game.state.stack else None


class Afflict(_Burden, frozen=True):
    icon: ClassVar[str] = "virus"

    kind: Ailment = Ailment.WASTING
    ability: Ability = Ability.ATHLETICS
    amount: int = 1
    list: str = ""

    @classmethod
    def drafts(cls, game: TwentyD, who: Id) -> Iterable[Self]:
        return [cls(who, list=game.character(who).lists[Ability.BACKGROUND])]

    def pertinent(self, game: TwentyD) -> bool:
        return game.settings.symptoms and self.bearer(game) is not None

    def label(self, game: TwentyD) -> Words:
        return _("Give a symptom")

    def fields(self, game: TwentyD) -> Fields:
        keys = game.pack.lists_fitting(Ability.BACKGROUND)
        return {
            "kind": Choice(_("Symptom"), Ailment.options()),
            "amount": Range(_("Vitality lost"), 1, 50, note=_("For B. Never more than half.")),
            "list": Choice(_("New No.12 list, for C"), list_options(game, keys)),
            "ability": Choice(_("Ability, for D and E"), ability_options(game)),
        }

    def run(self, game: TwentyD) -> None:
        symptom = Symptom(
            kind=Ailment(self.kind),
            ability=Ability(self.ability),
            amount=self.amount,
            list=self.list,
        )
        afflict(game, self.who, symptom)


class Cure(_Burden, frozen=True):
    icon: ClassVar[str] = "medicines"

    def pertinent(self, game: TwentyD) -> bool:
        who = self.bearer(game)
        return who is not None and (bool(who.symptoms) or Mark.INFECTED in who.marks)

    def label(self, game: TwentyD) -> Words:
        return _("Cure infection and symptoms")

    def run(self, game: TwentyD) -> None:
        marks = game.character(self.who).marks - {Mark.INFECTED}
        who = game.change(self.who, symptoms=(), marks=marks)
        game.tell(_("{who} is cured.", who=who.name), tone="success")


class BreakTaboo(_Burden, frozen=True):
    """The GM says what is taboo (20D-OPT-02)."""

    icon: ClassVar[str] = "evil-minion"

    taboo: str = ""

    def pertinent(self, game: TwentyD) -> bool:
        who = self.bearer(game)
        return game.settings.ethics and who is not None and Mark.TABOO not in who.marks

    def label(self, game: TwentyD) -> Words:
        return _("Broke a taboo")

    def note(self, game: TwentyD, seat: Seat) -> Words:
        return game.state.world.taboos

    def fields(self, game: TwentyD) -> Fields:
        return {"taboo": Line(_("Which taboo"))}

    def run(self, game: TwentyD) -> None:
        if self.taboo.strip():
            game.tell(_("Taboo: {taboo}", taboo=self.taboo.strip()))
        mark(game, self.who, Mark.TABOO)


class Atone(_Burden, frozen=True):
    icon: ClassVar[str] = "waterfall"

    def pertinent(self, game: TwentyD) -> bool:
        who = self.bearer(game)
        return who is not None and Mark.TABOO in who.marks

    def label(self, game: TwentyD) -> Words:
        return _("Has atoned")

    def run(self, game: TwentyD) -> None:
        unmark(game, self.who, Mark.TABOO)
