"""Who fights whom, under which rules, and how boldly."""

from collections.abc import Mapping
from typing import Any, Final, Self, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from rokumen.kernel.bot import Policy
from rokumen.kernel.common import AnyGame, Configure
from rokumen.kernel.dice import SeededDice
from rokumen.kernel.fields import Choice, Option, Range
from rokumen.kernel.pack import Fight, Pack, Sheet
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import MAX_CHARACTERS
from rokumen.kernel.text import Bilingual, Words, phrasebook
from rokumen.systems import system

_ = phrasebook(__name__)

MAX_OF_A_KIND: Final = 50
POLICIES: Final = Choice(
    _("Tactics"),
    (
        Option("cautious", _("Cautious"), _("The party looks after its own and keeps a reserve.")),
        Option("reckless", _("Reckless"), _("The party throws everything into the attack.")),
    ),
)


class Matchup(Struct, frozen=True):
    """A party and a fight, which need not be one of the pack's.

    ``settings`` holds the rule settings that differ from the pack's own.
    """

    pack: Pack
    party: tuple[Sheet, ...]
    fight: Fight
    settings: Mapping[str, bool | int | str] = {}
    policy: Policy = "cautious"

    def __post_init__(self) -> None:
        POLICIES.check(self.policy)
        if not self.party:
            raise Refusal("no_party", _("Put at least one character in the party."))
        if not self.fight.foes:
            raise Refusal("no_foes", _("Put at least one foe in the fight."))
        for key, count in self.fight.foes.items():
            check_key(key, self.pack.foes, _("Foes"))
            Range(self.pack.foes[key].name, 1, MAX_OF_A_KIND).check(count)
        if self.room < 0:
            reason = _("A fight holds at most {n} characters.", n=MAX_CHARACTERS)
            raise Refusal("too_many_characters", reason)

    @property
    def room(self) -> int:
        """How many more foes would fit."""
        return MAX_CHARACTERS - len(self.party) - sum(self.fight.foes.values())

    def against(self, foe: str, count: int) -> Self:
        """The same, with another number of one kind of foe."""
        fight = replace(self.fight, foes=self.fight.foes | {foe: count})
        return type(self)(self.pack, self.party, fight, self.settings, self.policy)

    def mustered(self) -> AnyGame:
        """A game with the party in it, just before the fight. Refuses what the rules refuse."""
        game = system(self.pack.system)(self.pack, dice=SeededDice(0))
        game.play(Configure(dict(self.settings)))
        for sheet in self.party:
            try:
                game.admit(sheet)
            except Refusal as refusal:
                reason = _("{who}: {reason}", who=sheet.name, reason=refusal.reason)
                raise Refusal(refusal.code, reason) from None
        return game


def fight_in(pack: Pack, key: str = "", foes: Mapping[str, int] | None = None) -> Fight:
    """A prepared fight, a fight against ``foes``, or a prepared fight with those foes instead.

    Foes with a count of 0 stay away.
    """
    present = {foe: count for foe, count in (foes or {}).items() if count}
    if key or foes is None:
        check_key(key, pack.fights, _("Prepared fights"))
        return pack.fights[key] if foes is None else replace(pack.fights[key], foes=present)
    fight_type: type[Fight] = get_args(get_type_hints(type(pack))["fights"])[1]
    return fight_type(name=Bilingual("自由編成の戦闘", "Custom fight"), foes=present)


def check_key(key: str, table: Mapping[str, Any], title: Words) -> None:
    if key in table:
        return
    if not table:
        reason = _("{table}: the pack has none.", table=title)
    elif key:
        reason = _("{table}: “{key}” is not one of {keys}.", table=title, key=key, keys=[*table])
    else:
        reason = _("{table}: choose one of {keys}.", table=title, keys=[*table])
    raise Refusal("unknown_key", reason)
