"""What can be asked of 2DR BASIC's odds, on the command line and on the odds page."""

from fractions import Fraction
from typing import Final

from msgspec.structs import asdict

from rokumen.kernel.text import phrasebook
from rokumen.odds import Question, Whole
from rokumen.systems.two_dr.check import BOOST
from rokumen.systems.two_dr.odds import attack_odds, check_odds, contest_odds

_ = phrasebook(__name__)


def _check(target: int) -> dict[str, Fraction]:
    odds = check_odds(target)
    return {"success": odds.success, "fumble": odds.fumble}


def _boost(target: int) -> dict[str, Fraction]:
    plain, boosted = check_odds(target).success, check_odds(target + BOOST).success
    return {"success": plain, "boosted": boosted, "gain": boosted - plain}


def _attack(hit: int, dodge: int, damage: int, armor: int, hp: int) -> dict[str, Fraction]:
    boosted = attack_odds(hit + BOOST, dodge, damage, armor, hp)
    odds = asdict(attack_odds(hit, dodge, damage, armor, hp))
    return odds | {"boosted_lands": boosted.lands, "boosted_damage": boosted.damage}


_TARGET: Final = Whole("target", _("Target number"), -999, 999)

QUESTIONS: Final = (
    Question(
        name="check",
        title=_("Check"),
        about=_("Roll the target or less on two dice whose 6s count as 0. 6-6 fumbles."),
        parameters=(_TARGET,),
        example={"target": "5"},
        labels={"success": _("Success"), "fumble": _("Fumble")},
        answer=_check,
    ),
    Question(
        name="boost",
        title=_("What 5 EP adds"),
        about=_("The same check with its target 5 higher."),
        parameters=(_TARGET,),
        example={"target": "4"},
        labels={"success": _("Success"), "boosted": _("With 5 EP"), "gain": _("Gained")},
        answer=_boost,
    ),
    Question(
        name="contest",
        title=_("Contest"),
        about=_("Both roll, with both targets 1 lower each round, until someone fails."),
        parameters=(
            Whole("target", _("Target number"), -99, 99),
            Whole("rival", _("The rival's target"), -99, 99),
        ),
        example={"target": "7", "rival": "5"},
        labels={"win": _("Win"), "draw": _("Draw"), "lose": _("Lose")},
        answer=lambda target, rival: asdict(contest_odds(target, rival)),
    ),
    Question(
        name="attack",
        title=_("Attack"),
        about=_("A hit check and then a dodge check, with both fumble tables."),
        parameters=(
            Whole("hit", _("Hit"), -999, 999),
            Whole("dodge", _("Dodge"), -999, 999),
            Whole("damage", _("Damage"), 0, 9999),
            Whole("armor", _("Armor"), 0, 9999, default=0),
            Whole("hp", _("The target's HP"), 1, 9999, default=30),
        ),
        example={"hit": "7", "dodge": "5", "damage": "12", "armor": "2"},
        labels={
            "lands": _("Lands"),
            "damage": _("Expected damage"),
            "fells": _("Leaves 5 HP or less"),
            "boosted_lands": _("Lands, with 5 EP"),
            "boosted_damage": _("Expected damage, with 5 EP"),
        },
        amounts=("damage", "boosted_damage"),
        answer=_attack,
    ),
)
