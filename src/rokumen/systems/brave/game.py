"""A game of Brave."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from rokumen.kernel.commands import Command
from rokumen.kernel.common import COMMON
from rokumen.kernel.fields import Option, Picks
from rokumen.kernel.game import Game
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.roster import Number, Side, Token, joins_party, no_such_character
from rokumen.kernel.seat import GM, Id, Seat
from rokumen.kernel.state import Frame
from rokumen.kernel.text import Bilingual, Words, fresh_id, phrasebook
from rokumen.systems.brave import (
    actions,
    attrition,
    checks,
    clock,
    combat,
    creation,
    fights,
    health,
    overrides,
    rerolls,
    session,
    sheets,
    staged,
    staging,
    triggers,
    views,
)
from rokumen.systems.brave.bots import BraveBot
from rokumen.systems.brave.characters import Character, Enemy, Hero
from rokumen.systems.brave.combat import Battle
from rokumen.systems.brave.pack import MainClass, Pack, Sheet
from rokumen.systems.brave.progress import Progress
from rokumen.systems.brave.state import SETTING_FIELDS, Settings, State

_ = phrasebook(__name__)

T = TypeVar("T")


class Brave(Game[Pack, State]):
    id = "brave"
    name = Bilingual("ブレイブ", "Brave")
    credit = Bilingual(
        "非公式。3htrpg.wixsite.com/geekfront のものと思われるルールページ（作者不明）の翻案です。"
        "キャラクター作成と戦闘は六面独自のものです。",
        "Unofficial; adapted from a rules page believed to be from 3htrpg.wixsite.com/geekfront, "
        "author unknown. Creation and combat are Rokumen's own.",
    )
    pack_type = Pack
    state_type = State
    sheet_type = Sheet
    bot_type = BraveBot
    setting_fields = SETTING_FIELDS
    commands = (
        *(attrition.Endure, staged.Strive, staged.LetStand, fights.EndTurn, session.ConfirmDefeat),
        *(actions.Attack, actions.UseSkill, actions.UseItem, actions.Flee, actions.Pass),
        *(rerolls.BestReroll, checks.ExtraDie, fights.Burst, rerolls.Jam, rerolls.Reroll),
        *(checks.Check, actions.Tend, actions.Medicate),
        *(attrition.StartAttrition, staging.StartStaged, fights.StartFight),
        *(clock.StartClock, session.ConfirmTimeOut),
        *(attrition.CallCheck, staging.CallStaged, fights.CallFight, health.Rest),
        *(overrides.Cancel, staging.Retarget, fights.EndFight),
        *(clock.PauseClock, clock.AdjustClock, clock.Announce),
        *(triggers.RevealTrigger, triggers.ClearTrigger),
        *(triggers.AddTrigger, triggers.RemoveTrigger),
        *COMMON,
        *(creation.Create, session.NewSession),
        *(overrides.SetStatuses, overrides.SetItems, overrides.RevealFoe, fights.Reorder),
        *(overrides.Excuse, overrides.Remove),
    )

    def opening(self) -> State:
        return State()

    def advance(self) -> bool:
        """Whatever changed the state, a rule or the GM's hand, play moves on from it."""
        if step := self._next_step():
            self.push(step)
        return step is not None

    def _next_step(self) -> Frame[Brave] | None:
        if not self.state.ending and session.party_is_down(self):
            return session.Defeat()
        if fight := self.fight:
            return combat.next_step(self, fight)
        if self.staged and not staged.yet_to_roll(self, self.staged):
            return staged.Reckoning()
        return None

    def waiting(self) -> Sequence[Id]:
        if self.state.stack:
            return super().waiting()
        if self.fight and self.fight.actor:
            return (self.fight.actor,)
        return staged.yet_to_roll(self, self.staged) if self.staged else ()

    def awaits(self, who: Id) -> bool:
        """The same as ``who in waiting()``, without going through the whole party."""
        if called := self.top_if(attrition.Attrition):
            return called.owed(self, who) is not None
        if (progress := self.staged) and not self.top:
            return self.stands(who) and progress.awaits(who)
        return actions.has_go(self, who)

    # Looking things up

    @property
    def fight(self) -> Battle | None:
        fight = self.state.fight
        return fight if fight and not fight.outcome else None

    @property
    def staged(self) -> Progress | None:
        progress = self.state.staged
        return progress if progress and progress.succeeded is None else None

    @property
    def at_ease(self) -> bool:
        return not (self.state.stack or self.fight)

    @property
    def unlocked(self) -> bool:
        """BRV-TIM-02."""
        return clock.phase(self) != "locked"

    @property
    def heroes(self) -> list[Hero]:
        return [each for each in self.state.characters.values() if isinstance(each, Hero)]

    def standing_party(self) -> tuple[Id, ...]:
        return tuple(hero.id for hero in self.heroes if not hero.down)

    def stands(self, who: Id) -> bool:
        character = self.state.characters.get(who)
        return character is not None and not character.down

    def character(self, who: Id) -> Character:
        try:
            return self.state.characters[who]
        except KeyError:
            raise no_such_character() from None

    def hero(self, who: Id) -> Hero:
        if not isinstance(hero := self.character(who), Hero):
            raise Refusal("not_a_pc", _("Only a PC can do that."))
        return hero

    def standing_hero(self, who: Id) -> Hero:
        if (hero := self.hero(who)).down:  # BRV-X-06
            raise Refusal("down", _("{who} is down.", who=hero.name))
        return hero

    def main_class(self, hero: Hero) -> MainClass:
        return self.pack.classes[hero.sheet.main_class]

    def skills(self, who: Character) -> tuple[str, ...]:
        if isinstance(who, Enemy):
            return self.pack.foes[who.foe].skills
        return self.main_class(who).skills + self.main_class(who).release

    def prepared(self, table: Mapping[str, T], key: str) -> T:
        if key not in table:
            raise Refusal("not_prepared", _("Nothing is prepared as “{key}”.", key=key))
        return table[key]

    def party_field(self, heroes: Iterable[Hero]) -> Picks:
        options = tuple(Option(hero.id, hero.name) for hero in heroes)
        return Picks(_("Who takes part"), options, 1, len(options))

    # What commands have in common to object to

    def require(self, step: type[T]) -> T:
        if not (pending := self.top_if(step)):
            raise Refusal("nothing_pending", _("Nobody is being asked for that."))
        return pending

    def require_ease(self) -> None:
        self.require_idle()
        if self.fight:
            raise Refusal("in_fight", _("Not during a fight."))

    def require_free_stage(self) -> None:
        self.require_ease()
        if self.staged:
            raise Refusal("busy", _("Finish the staged check first."))

    def require_fight(self) -> Battle:
        if not (fight := self.fight):
            raise Refusal("no_fight", _("There is no fight."))
        return fight

    def require_party(self) -> None:
        if not self.standing_party():
            raise Refusal("no_party", _("No PC can take part."))

    def require_session(self) -> None:
        if self.state.ending:
            raise Refusal("session_over", _("The session is over."))

    def locked(self) -> Iterable[Refusal]:
        if not self.unlocked:
            minutes = self.state.settings.release_at
            yield Refusal("locked", _("Locked until under {n:minute/minutes} remain.", n=minutes))

    # Changing characters

    def change(self, who: Id, **changes: Any) -> None:
        characters = self.state.characters
        self.update(characters=characters | {who: replace(characters[who], **changes)})

    def stock(self, who: Id, item: str, count: int) -> None:
        items = self.hero(who).items | {item: count}
        self.change(who, items={key: held for key, held in items.items() if held})

    def new_hero(self, who: Id, sheet: Sheet) -> Hero:
        main = self.pack.classes[sheet.main_class]
        return Hero.fresh(who, replace(sheet, midway=None), main, self.state.settings.brave_max)

    # What the table asks of every system

    def admit(self, sheet: Sheet, stem: str = "pc") -> Id:
        self.room_for(1)
        for fault in self.pack.faults(sheet):
            raise Refusal("bad_sheet", fault)
        hero = self.new_hero(fresh_id(stem, self.state.characters), sheet)
        self.update(characters=self.state.characters | {hero.id: hero})
        self.tell(joins_party(hero.name))
        if sheet.midway:
            overrides.resume(self, hero.id, sheet.midway)
        if self.fight:
            combat.enlist(self, [self.hero(hero.id)])
        return hero.id

    def sheet(self, who: Id) -> Sheet:
        """Once the session has ended, nothing of it is left on a sheet (BRV-X-01)."""
        hero = self.hero(who)
        midway = None if self.state.ending else hero.since(self.new_hero(who, hero.sheet))
        return replace(hero.sheet, midway=midway)

    def random_sheet(self) -> Sheet:
        return creation.random_sheet(self)

    def token(self, who: Id, seat: Seat = GM) -> Token:
        each = self.character(who)
        side = Side.PC if isinstance(each, Hero) else Side.FOE
        return Token(who, each.name, side, each.icon, each.down)

    def roster(self, seat: Seat) -> Sequence[Token]:
        tokens = map(self.token, self.state.characters)
        return self.remember("roster", lambda: sorted(tokens, key=lambda t: t.side is Side.FOE))

    def view(self, seat: Seat) -> views.Table:
        return views.table(self, seat)

    def details(self, seat: Seat, who: Id) -> views.Details:
        return views.details(self, seat, self.character(who))

    def screen(self) -> views.Screen:
        return views.screen(self)

    def numbers(self, seat: Seat, who: Id) -> Sequence[Number]:
        return sheets.numbers(self, seat, self.character(who))

    def set_number(self, who: Id, key: str, value: int) -> None:
        self.change(who, **{key: value})
        if key.startswith("max_"):
            pool = key.removeprefix("max_")
            self.change(who, **{pool: min(value, getattr(self.character(who), pool))})

    def palette(self, who: Id) -> Sequence[Words]:
        return sheets.palette(self, self.character(who))

    def settings_changed(self, old: Settings) -> None:
        most = self.state.settings.brave_max
        for hero in self.heroes:
            self.change(hero.id, brave=max(0, hero.brave + most - old.brave_max))
        clock.announce(self)

    def undo_to(self, earlier: State) -> None:
        """Real time does not run backwards, unless the session itself was started by mistake."""
        if earlier.session == self.state.session:
            now, then = self.state.clock, earlier.checkpoint
            earlier = replace(earlier, clock=now, checkpoint=then and replace(then, clock=now))
        self.state = earlier

    def alarm(self) -> tuple[float, Command[Any]] | None:
        due = clock.next_announcement(self)
        return None if due is None else (due, clock.Announce())


GAME = Brave
