import pytest
from msgspec.structs import replace

from rokumen.kernel.dice import SeededDice
from rokumen.packs import shipped
from rokumen.systems.twenty_d import Ability, Sheet, TwentyD
from rokumen.systems.twenty_d.bots import TwentyDBot
from rokumen.systems.twenty_d.pack import Fight
from rokumen.systems.twenty_d.sheets import Npc
from rokumen.systems.twenty_d.terms import Band, Trait

POLICIES = ["cautious", "reckless"]
CORE = shipped("20d", "core")
FIGHTS = [
    (world, key)
    for world in ("fantasy", "modern", "zombie")
    for key in shipped("20d", world).fights
]


def begun(pack, fight, policy, seed, party=None):
    game = TwentyD(pack, dice=SeededDice(seed))
    for key, sheet in (party or pack.characters).items():
        game.admit(sheet or game.random_sheet(), key)
    bot = TwentyDBot(game, policy)
    bot.begin(fight)
    return bot


def played(bot, check=lambda command: None):
    commands = []
    while command := bot.choose():
        check(command)
        bot.game.play(command)
        commands.append(command)
        assert len(commands) < 2000
    return commands


def against(foe, count, **more):
    return replace(CORE, foes={"foe": foe}), Fight(name="Test", foes={"foe": count}, **more)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("world", "key"), FIGHTS)
def test_the_ready_party_usually_wins_each_ready_fight(world, key, policy):
    pack, wins = shipped("20d", world), 0
    for seed in range(5):
        bot = begun(pack, pack.fights[key], policy, seed)
        assert not bot.tally().won
        played(bot)
        wins += bot.tally().won
    assert wins >= 4


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("special", CORE.lists_of(Ability.SPECIAL))
@pytest.mark.parametrize("background", CORE.lists_of(Ability.BACKGROUND))
def test_every_move_with_every_list_is_one_of_the_offers(special, background, policy):
    master = Sheet(
        name="Master",
        stars=dict.fromkeys(Ability, 5),
        meteor=3,
        growth=40,
        lists={Ability.SPECIAL: special, Ability.BACKGROUND: background},
    )
    foe = Npc(name="Wight", traits=(Trait.UNDEAD,), melee=7, ranged=2, vitality=16, armour=1)
    party = {"master": master, "other": None}
    bot = begun(*against(foe, 3, distance=Band.LONG), policy, special + background, party)

    def is_offered(command):
        offers = bot.game.offers_for(command.who, kinds=[type(command)])
        assert command in [
            replace(offer.command, **{name: getattr(command, name) for name in offer.fields})
            for offer in offers
            if not offer.refusal
        ]

    assert played(bot, is_offered)
    assert not bot.game.state.battle


def test_a_hopeless_fight_is_lost_and_counted():
    ogre = Npc(name="Ogre", melee=20, vitality=99)
    bot = begun(*against(ogre, 1), "cautious", 0, {"a": Sheet(name="Novice")})
    played(bot)
    tally = bot.tally()
    assert (tally.won, tally.rounds, tally.dead) == (False, 1, {"a"})
    assert {str(label): n for label, n in tally.spent}["Wounds"] == bot.game.character("a").wounds


def test_only_the_cautious_cover_and_heal_and_each_says_what_it_leaves_unused():
    pack = shipped("20d", "fantasy")
    fight = replace(pack.fights["toll"], foes={"pirate": 8})
    for policy, cares in (("cautious", True), ("reckless", False)):
        bots = [begun(pack, fight, policy, seed) for seed in range(5)]
        moves = {getattr(move, "effect", move.type) for bot in bots for move in played(bot)}
        unused = set(map(str, bots[0].unused()))
        assert ("cover" in moves, "PRI2" in moves) == (cares, cares)
        assert ("Covering" not in unused, "Cure" not in unused) == (cares, cares)
        assert "MAG2" not in moves
        assert "Barrier" in unused


def test_equal_numbers_at_attack_3_lose_but_may_kill():
    """20D-CMB-11, under our star table, with rolled characters."""
    matchup = against(Npc(name="Thug", melee=3, ranged=0), 4)
    bots = [begun(*matchup, "cautious", seed, dict.fromkeys("abcd")) for seed in range(40)]
    tallies = [bot.tally() for bot in bots if played(bot)]
    assert sum(tally.won for tally in tallies) >= 37
    assert 4 <= sum(bool(tally.dead) for tally in tallies) <= 24
