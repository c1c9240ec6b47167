"""What is offered, and with which values filled in."""

import pytest
from msgspec.structs import replace

from rokumen.kernel.seat import GM
from rokumen.kernel.state import Moment
from rokumen.systems.two_dr.commands.granting import GrantRewind
from rokumen.systems.two_dr.commands.growth import Create
from rokumen.systems.two_dr.commands.miracles import Miracle
from rokumen.systems.two_dr.commands.powers import Cast
from tests.two_dr.party import do, example_game, ready_party


def test_no_ep_effect_asks_for_values():
    game = ready_party()
    do(game, "set_numbers", who="garo", values={"ep": 20, "mp": 0})
    do(game, "set_numbers", who="rin", values={"hp": 0})
    do(game, "start_fight", "321", key="spiders")
    offers = [offer for offer in game.offers_for("garo") if isinstance(offer.command, Miracle)]
    assert len({offer.command.effect for offer in offers}) == 16  # The broken cannot act again.
    assert not any(offer.fields or offer.refusal for offer in offers)


def test_help_is_suggested_for_whoever_needs_it():
    game = ready_party()
    do(game, "harm", who="garo", amount=3)
    do(game, "harm", who="mira", amount=9)
    do(game, "afflict", who="rin", status="paralysis")
    suggested = {cast.key: cast.targets for cast in Cast.candidates(game, "theo")}
    assert (suggested["heal"], suggested["purify"]) == (("mira",), ("rin",))


@pytest.mark.parametrize(("table", "key"), [("foes", "G"), ("weapons", "knife")])
def test_time_cannot_go_back_to_what_has_left_the_pack(table, key):
    game = example_game("A")
    do(game, "set_numbers", who="A", values={"ep": 20})
    before = game.state
    do(game, "bring_npcs", key="G")
    do(game, "give_gear", who="G", ware="weapon:knife")
    moments = [Moment(2, -1, "Remove", game.state)]
    game.past = lambda since: moments
    do(game, "remove", who="G")
    kept = {name: entry for name, entry in getattr(game.pack, table).items() if name != key}
    game.pack = replace(game.pack, **{table: kept})
    do(game, "rewind", who="A")

    (offer,) = game.offers_for(None, kinds=[GrantRewind])
    assert offer.refusal.code == "pack_in_use"
    assert str(offer.refusal).endswith(key)

    moments.insert(0, Moment(1, -2, "Bring in", before))
    (offer,) = game.offers_for(None, kinds=[GrantRewind])
    assert [option.value for option in offer.fields["revision"].options] == [1]


def test_creation_starts_from_abilities_that_suit_the_kit_and_warns_of_others():
    game = ready_party()
    (suggested,) = Create.candidates(game, "")
    assert (suggested.job, suggested.note(game, GM)) == ("fighter", "")
    weakling = replace(suggested, name="Pip", abilities={"STR": 5, "DEX": 5, "SEN": 5, "WIS": 5})
    note = str(weakling.note(game, GM))
    assert note.startswith("HP 30 · MP 20 · Hit 2")
    assert note.endswith("requirements unmet: Kite shield, Longsword")
