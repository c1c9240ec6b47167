"""How many dice succeed in a B, R or U command.

Each starting die succeeds or fails on its own, so the count is a sum of weighted coins. The limit
on the dice of one command is left out of account for dice that add more dice.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import log2

from rokumen.kernel.text import phrasebook
from rokumen.notation.limits import MOST_DICE, check_term, too_many_dice
from rokumen.notation.pools import ExplodingDice, ExtraDice, Pool, SeparateDice
from rokumen.notation.result import DiceError
from rokumen.notation.sums import Target
from rokumen.odds.distribution import Distribution
from rokumen.odds.estimates import handling, multiplying
from rokumen.odds.work import afford

_ = phrasebook(__name__)


def successes(command: SeparateDice | ExtraDice | ExplodingDice) -> Distribution:
    target = command.target
    if target is None:
        reason = _("Add a target, as in 4B6>=5, so that there are successes to count.")
        raise DiceError("no_exact_odds", reason)
    match command:
        case SeparateDice():
            return _count(command.pools, lambda sides: _coin(_faces(sides), target))
        case ExtraDice() if threshold := command.workable_threshold():
            return _count(command.pools, lambda sides: _last_die(sides, threshold, target))
        case ExplodingDice(pools, least, modifier) if least > 1:
            bare = Target(target.comparison, target.number - modifier)
            return _count(pools, lambda sides: _exploding(sides, least, bare, len(pools)))
    raise DiceError("no_exact_odds", _("With this threshold the dice would be rolled for ever."))


def _count(pools: list[Pool], coin: Callable[[int], Distribution]) -> Distribution:
    for pool in pools:
        check_term(pool.count, pool.sides)
    if (dice := sum(max(pool.count, 0) for pool in pools)) > MOST_DICE:
        raise too_many_dice()
    counts = Counter[int]()
    for pool in pools:
        counts[pool.sides] += max(pool.count, 0)
    afford(8 * sum(max(sides, 0) for sides in counts))
    coins = [(coin(sides), count) for sides, count in counts.items() if count]
    bits = sum(count * log2(coin.total) for coin, count in coins)
    joining = (len(coins) - 1) * multiplying(dice * bits / 2, dice * bits / max(len(coins), 1))
    afford(handling(dice, bits) + dice * multiplying(bits, bits) + joining)
    return sum((coin.times(count) for coin, count in coins), Distribution.certain(0))


def _faces(sides: int) -> Sequence[int]:
    return range(1, sides + 1) or [0]


def _coin(faces: Iterable[int], target: Target) -> Distribution:
    return Distribution.die(int(target.met_by(face)) for face in faces)


def _last_die(sides: int, threshold: Target, target: Target) -> Distribution:
    """If no face both succeeds and adds a die, only the last die of each line can succeed."""
    if any(threshold.met_by(face) and target.met_by(face) for face in _faces(sides)):
        reason = _(
            "A success can add another die here, so the count has no end and no exact table."
        )
        raise DiceError("no_exact_odds", reason)
    return _coin((face for face in _faces(sides) if not threshold.met_by(face)), target)


def _exploding(sides: int, threshold: int, target: Target, pools: int) -> Distribution:
    """Totals above the target all compare alike, so only those up to it need following."""
    if threshold > sides:
        return _coin(_faces(sides), target)
    last = max(target.number, 0)
    depth = last // threshold + 1
    afford(pools * handling(last * (sides - threshold + 2), depth * log2(sides)))
    total = sides**depth
    ways = [0]  # Out of `total`, for each sum: stop at once, or explode and make up the rest.
    for value in range(1, last + 1):
        rests = ways[max(value - sides, 0) : max(value - threshold + 1, 0)]
        ways.append((total * (value < threshold) + sum(rests)) // sides)
    ways.append(total - sum(ways))
    met = sum(weight for value, weight in enumerate(ways) if target.met_by(value))
    return Distribution.of({0: total - met, 1: met})
