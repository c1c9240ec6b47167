from itertools import combinations, combinations_with_replacement

import msgspec
import pytest

from rokumen.kernel.common import TakeReady
from rokumen.kernel.seat import GM
from rokumen.kernel.text import Bilingual
from rokumen.notation import check_table
from rokumen.packs import shipped
from rokumen.packs.references import built_in_backdrops
from rokumen.systems import system
from rokumen.systems.twenty_d.terms import NUMBERED
from rokumen.web.icons import icon_set


@pytest.fixture(params=["fantasy", "modern", "zombie"])
def pack(request):
    return shipped("20d", request.param)


def test_a_world_is_sound_and_its_sheet_is_filled(pack):
    assert not list(pack.problems())
    world = pack.world
    assert all((world.genre, world.morality, world.social_order, world.rules, world.myth))
    assert all((world.special, world.tech, world.society, world.background))
    for table in pack.tables.values():
        check_table(table.dice, table.rows)


def can_be_created(sheet):
    """Whether some free stars, flaws and two specialties lead to these stars."""
    final = [sheet.stars.get(ability, 1) for ability in NUMBERED.values()]
    for specialties in combinations_with_replacement(range(11), 2):
        before = final.copy()
        for at in specialties:
            for offset, stars in ((-1, 1), (0, 3), (1, 1)):
                before[(at + offset) % 11] -= stars
        for flaws in (flaws for n in range(3) for flaws in combinations(range(11), n)):
            rest_fits = all(
                (stars == 0) if at in flaws else stars >= 1 for at, stars in enumerate(before)
            )
            meteor_fits = sheet.meteor >= len(flaws) if flaws else not sheet.meteor
            if rest_fits and meteor_fits and sum(before) + sheet.meteor == 16:
                return True
    return False


def test_four_ready_characters_are_made_by_the_book(pack):
    game, world = system("20d")(pack), pack.world
    for key, sheet in pack.characters.items():
        assert can_be_created(sheet), key
        assert set(sheet.lists.values()) <= {*world.special, *world.tech, *world.background}
        game.play(TakeReady(key))
    assert len(game.roster(GM)) == 4


def test_the_scenes_use_all_that_is_prepared(pack):
    scenes = pack.scenes.values()
    assert {key for scene in scenes for key in scene.prepared} == set(pack.prepared())
    assert {key for scene in scenes for key in scene.handouts} == set(pack.handouts)
    assert {key for fight in pack.fights.values() for key in fight.foes} == set(pack.foes)
    assert {scene.backdrop for scene in scenes} <= set(built_in_backdrops())


def test_some_ready_character_can_try_each_check(pack):
    for key, check in pack.checks.items():
        effect = pack.effects[check.effect]
        assert pack.lists[effect.list].ability is check.ability
        best = max(sheet.stars.get(check.ability, 1) for sheet in pack.characters.values())
        assert best >= effect.stars, key


def everything(value, field=""):
    if isinstance(value, msgspec.Struct) and not isinstance(value, Bilingual):
        for name, item in msgspec.structs.asdict(value).items():
            yield from everything(item, name)
    elif isinstance(value, dict):
        for item in value.values():
            yield from everything(item, field)
    else:
        yield field, value


def test_all_writing_is_in_both_languages_and_all_icons_exist(pack):
    for field, value in everything(pack):
        if field in {"name", "about", "text", "notes", "profile", "rows"} and value:
            assert isinstance(value, Bilingual), value
            assert not value.ja.isascii()
        if field == "icon" and value:
            assert value in icon_set()
