"""``rokumen odds 20d``."""

from fractions import Fraction
from typing import Final

from rokumen.kernel.text import Bilingual
from rokumen.odds import Answer, Question, Ratio
from rokumen.systems.twenty_d.challenge import Spec
from rokumen.systems.twenty_d.odds import NUMBERS, best_play, series_odds


def _check(
    *,
    dice: int | None,
    fatigue_price: Fraction | None,
    target: int,
    active: int,
    bonus: int,
    reduction: int,
    challenges: int,
) -> dict[str, Answer]:
    spec = Spec(bonus=bonus, reduction=reduction)
    if dice is None:
        price = fatigue_price or Fraction(0)
        best = best_play(spec, free=active, target=target, price=price, challenges=challenges)
        return {"value": best.value, "dice": best.dice}
    odds = series_odds(spec, free=active, dice=dice, target=target, challenges=challenges)
    return {"success": odds.success, "fumble": odds.fumble, "fatigue": odds.fatigue}


QUESTIONS: Final = (
    Question(
        name="check",
        title=Bilingual("行為判定", "Check"),
        about=Bilingual(
            "振るダイスの数を指定すると、成功・ファンブル・疲労の確率を求めます。"
            "代わりに疲労1個の重み（成功を1として）を指定すると、最善の個数を求めます。",
            "Give the dice to roll for the odds of success, fumble and fatigue. Or give what "
            "one die of fatigue costs you, with a success worth 1, for the best number to roll.",
        ),
        parameters=(
            *NUMBERS,
            Ratio("fatigue_price", Bilingual("疲労1個の重み", "Price of fatigue"), 0, 100),
        ),
        either=("dice", "fatigue_price"),
        example={"dice": "12", "target": "3", "bonus": "1", "reduction": "1"},
        answer=_check,
        labels={
            "success": Bilingual("成功", "Success"),
            "fumble": Bilingual("ファンブル", "Fumble"),
            "fatigue": Bilingual("疲労するダイス", "Dice lost to fatigue"),
            "value": Bilingual(
                "成功率 − 疲労の重み × 疲労の期待値", "Success less the price of fatigue"
            ),
            "dice": Bilingual("最初に振るダイス", "Dice to roll first"),
        },
        amounts=("value",),
    ),
)
