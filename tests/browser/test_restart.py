from playwright.sync_api import expect

from tests.support.server import ServerProcess


def roll_real_dice(player, count, *, sixes, ones):
    player.pick_dice(count)
    player.answer()
    player.page.get_by_label("Dice showing 6").fill(str(sixes))
    player.page.get_by_label("Dice showing 1").fill(str(ones))
    player.tap(player.page.locator("#faces .primary"))
    expect(player.page.locator("#faces")).to_be_hidden()


def test_everyone_carries_on_from_the_middle_of_a_chained_defence(tmp_path, person):
    with ServerProcess(tmp_path / "killed") as server:
        room = server.room("20d", "fantasy")
        gm = person(at=server).sit(room)
        aya, ren = (
            person(at=server, phone=True).join(room, "Aya"),
            person(at=server).join(room, "Ren"),
        )
        aya.do("take_ready", key="hilda")
        ren.do("take_ready", key="pip")
        ren.api.do("give_pass", who="pip", to="hilda")
        room.do("set_room", real_dice=True)
        room.do("add_foes", foe="pirate")
        room.do("set_numbers", who="pirate", values={"melee_attack": 7})
        room.do("start_fight", foes=["pirate"], distance="close")
        for player, who in ((aya, "hilda"), (ren, "pip")):
            player.do("pass", who=who)
        aya.page.get_by_role("switch", name="Real dice").check()

        gm.do("strike", target="pip")
        aya.answer()  # Cover Pip
        aya.do("defend", effect="ATH2")
        roll_real_dice(aya, 10, sixes=1, ones=5)
        aya.sees("Real dice")
        aya.page.locator("#composer textarea").evaluate("box => box.value = 'half typed'")
        before = [(each.api.look(), each.api.log()) for each in (gm, aya, ren)]
        assert before[0][0]["numbers"]["hilda"]["fatigue"] == 3

        server.stop()
        expect(aya.page.get_by_text("Reconnecting")).to_be_visible()
        server.start()
        for each in (gm, aya, ren):
            each.settle()
        assert [(each.api.look(), each.api.log()) for each in (gm, aya, ren)] == before
        expect(aya.page.locator("#composer textarea")).to_have_value("half typed")

        aya.do("shoulder", giver="pip")
        aya.page.get_by_role("spinbutton", name="Fatigue").fill("3")
        aya.confirm()
        ren.answer()
        roll_real_dice(aya, 8, sixes=4, ones=0)
        gm.sees("Hilda is unharmed.")
        numbers = room.look()["numbers"]
        assert (numbers["hilda"]["active"], numbers["pip"]["fatigue"]) == (20, 3)
