"""Games to play the 20D tests on."""

import msgspec

from rokumen.kernel.dice import GivenDice, SeededDice
from rokumen.kernel.roster import Side
from rokumen.kernel.seat import GM
from rokumen.packs import pack_from, shipped
from rokumen.systems.twenty_d.characters.gauges import total, vitality, vitality_parts
from rokumen.systems.twenty_d.characters.pools import dying
from rokumen.systems.twenty_d.game import TwentyD
from rokumen.systems.twenty_d.sheets import Sheet
from rokumen.systems.twenty_d.terms import Ability

EVERY_OPTION = {
    "ethics": True,
    "tolerance": True,
    "magazines": True,
    "infection": True,
    "symptoms": True,
    "madness": True,
}


def new_game(seed=0, **pack):
    return TwentyD(pack_from("20d", {"extends": "core", **pack}), dice=SeededDice(seed))


def admit(game, id_, **sheet):
    sheet = msgspec.convert({"name": id_, "growth": 99, **sheet}, Sheet, str_keys=True)
    return game.admit(sheet, id_)


def do(game, type_, seat=GM, /, faces=None, **fields):
    if faces is not None:
        game.dice = GivenDice(map(int, faces.replace(" ", "")))
    events = game.play(game.parse({"type": type_, **fields}), seat)
    assert faces is None or not game.dice.unused
    return events


def numbers(game, who):
    return {number.key: number.value for number in game.numbers(GM, who)}


def offered(game, type_, seat=GM):
    return [offer for offer in game.offers(seat) if offer.command.type == type_]


def crowded_game(seed, **pack):
    """Four veterans whose lists and house rules depend on the seed, and every kind of NPC."""
    core = shipped("20d", "core")
    special, background = core.lists_of(Ability.SPECIAL), core.lists_of(Ability.BACKGROUND)
    rulings = (
        "one_specialty",
        "free_chains",
        "recover_three",
        "revision",
        "overflow",
        "no_consent",
    )
    settings = EVERY_OPTION | {name: seed % 7 == index for index, name in enumerate(rulings, 1)}
    game = new_game(
        seed,
        settings=settings | {"gauge_recovery": ("sleep", "wounds")[seed % 2]},
        world={"era": ("medieval", "modern", "ancient")[seed % 3], "special": special},
        characters={"spare": {"name": "Spare", "meteor": 2}},
        foes={
            "ghoul": {
                "name": "Ghoul",
                "traits": ["undead"],
                "melee": 5,
                "infectivity": 2,
                "symptom": {"kind": "palsy"},
            },
            "archer": {"name": "Archer", "ranged": 4, "armour": 1, "vitality": 14},
            "ghost": {"name": "Ghost", "traits": ["spirit", "undead"], "melee": 7},
        },
        npcs={
            "mayor": {"name": "Mayor", "traits": ["townsfolk"], "relationship": "good"},
            "clerk": {"name": "Clerk"},
            "wolf": {"name": "Wolf", "traits": ["animal"], "relationship": "devotion"},
        },
        fights={
            "crypt": {"name": "Crypt", "foes": {"ghoul": 2, "archer": 1}},
            "moor": {"name": "Moor", "foes": {"ghost": 1, "ghoul": 1}, "distance": "long"},
        },
        checks={"door": {"name": "Door", "ability": "sense", "effect": "SEN2", "target": 3}},
        rewards={"half": {"name": "Midpoint"}},
        **pack,
    )
    for index in range(4):
        n = seed * 4 + index
        stars = dict.fromkeys(Ability, 5) | {
            "crime": 4 + 2 * (index % 2),
            "madness": 1 + 4 * (n % 2),
        }
        lists = {
            "special": special[n % len(special)],
            "tech": ("tech", "tamer")[index // 2],
            "background": background[(n + seed // 3) % len(background)],
        }
        admit(game, f"pc{index}", stars=stars, meteor=4, lists=lists)
        game.change(f"pc{index}", grace=3)
    do(game, "give_pass", who="pc1", to="pc0")
    for key in game.pack.npcs if seed % 4 else ():
        do(game, "introduce", key=key)
    return game


WEIGHTS = {
    "open_fight": 6,
    "take_turn": 90,
    "pass": 5,
    "hold": 5,
    "flee": 2,
    "declare": 12,
    **dict.fromkeys(("remove", "set_condition", "set_numbers", "cancel", "configure"), 0.3),
    **dict.fromkeys(("create", "roll_up", "add_foes", "generate_npc", "enter_npc"), 0.2),
    "copy_npc": 0.2,
}


def invariants(game):
    for who in game.characters:
        assert min(who.fatigue, who.wounds, who.grace, who.barrier, who.rounds, who.spares) >= 0
        assert (who.role is None) == (who.side is Side.PC)
        assert vitality(game, who) == max(1, total(vitality_parts(game, who)))
        if who.in_party:  # 20D-POL-01
            assert who.active >= 0
            assert game.state.stack or who.gone or not dying(game, who)
            assert game.state.stack or who.fate or who.active
    if tray := game.view(GM).tray:
        assert len(tray.dice) == 20
    assert not game.state.battle or game.waiting()
