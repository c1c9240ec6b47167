"""The rare check that the GM rolls for an NPC (20D-NPC-03)."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rokumen.kernel.commands import Place
from rokumen.kernel.events import Roll, Tone
from rokumen.kernel.fields import Choice, Fields, Range, Toggle
from rokumen.kernel.figures import Figure, Odds
from rokumen.kernel.seat import Seat
from rokumen.kernel.text import Words, phrasebook
from rokumen.systems.twenty_d.challenge import POOL, Spec, achievement, resolve, sort_faces
from rokumen.systems.twenty_d.checks.deeds import Deed
from rokumen.systems.twenty_d.checks.rolling import target_field
from rokumen.systems.twenty_d.checks.series import Series
from rokumen.systems.twenty_d.odds import series_odds
from rokumen.systems.twenty_d.offers import Play, ability_options
from rokumen.systems.twenty_d.terms import Ability, Parameter

if TYPE_CHECKING:
    from rokumen.systems.twenty_d.game import TwentyD

_ = phrasebook(__name__)


class RollForNpc(Play, frozen=True):
    """One challenge with its bonus. It has no gauge, and (our ruling) no pools to tire."""

    place: ClassVar[Place] = Place.SCREEN
    gm_only: ClassVar[bool] = True
    icon: ClassVar[str] = "rolling-dices"

    ability: Ability = Ability.SENSE
    dice: int = 12
    target: int = 3
    meteor: int = 0
    secret: bool = False

    def pertinent(self, game: TwentyD) -> bool:
        npc = game.character(self.who)
        return not (npc.in_party or npc.fate or game.state.stack)

    def label(self, game: TwentyD) -> Words:
        return _("Roll a check for it")

    def fields(self, game: TwentyD) -> Fields:
        return {
            "ability": Choice(_("Ability"), ability_options(game)),
            "dice": Range(_("Dice"), 1, POOL),
            "target": target_field(),
            "meteor": Range(_("Meteor that the NPC spends"), 0, game.character(self.who).meteor),
            "secret": Toggle(_("Roll behind the screen")),
        }

    def _spec(self, game: TwentyD) -> Spec:
        deed, boosts = Deed(self.who, Ability(self.ability)), (Parameter.BONUS,) * self.meteor
        return Series(deed, boosts=boosts).sums(game).spec

    def odds(self, game: TwentyD, seat: Seat) -> Odds:
        odds = series_odds(self._spec(game), free=POOL, dice=self.dice, target=self.target or None)
        mean = Figure(_("Expected result"), odds.achievement.mean(), "mean")
        return Odds((Figure(_("Success"), odds.success), mean) if self.target else (mean,))

    def run(self, game: TwentyD) -> None:
        spec, npc = self._spec(game), game.character(self.who)
        game.change(npc.id, meteor_spent=npc.meteor_spent + self.meteor)
        faces = game.roll(self.dice, matter=spec.success_faces + spec.foul_faces)
        outcome = resolve(spec, *sort_faces(spec, faces))
        result = achievement(spec, outcome.successes, fumbled=outcome.fumble)
        said = {"who": npc.name, "deed": game.ability_name(npc.id, Ability(self.ability))}
        told = _("{who}, {deed}: result {n}", n=result, **said)
        tone: Tone = "plain"
        if self.target:
            passed = result >= self.target
            tone = "success" if passed else "failure"
            verdict = _("Success") if passed else _("Failure")
            told = _(
                "{who}, {deed}: result {n} against {target}. {verdict}",
                n=result,
                target=self.target,
                verdict=verdict,
                **said,
            )
        public = npc.on_stage and not self.secret
        game.tell(
            told if public else None,
            secret=told,
            roll=Roll(faces, spec.success_faces, spec.foul_faces),
            tone="fumble" if outcome.fumble else tone,
        )
