"""The Silent Bell, from its first scene to its rewards: a GM, a desktop and a phone."""

from playwright.sync_api import expect


class Table:
    """The GM also plays Hilda and Pip."""

    def __init__(self, server, person):
        self.server, room = server, server.room("20d", "fantasy")
        self.gm = person().sit(room)
        self.aya = person(language="ja", theme="dark").join(room, "アヤ")
        self.ren = person(phone=True).join(room, "Ren")
        self.aya.do("take_ready", key="osmund")
        self.ren.do("take_ready", key="isolde")
        room.do("take_ready", key="hilda")
        room.do("take_ready", key="pip")

    def player(self, who):
        return {"osmund": self.aya, "isolde": self.ren}.get(who, self.gm)

    def roll(self, who, faces):
        self.server.load_dice(faces)
        player = self.player(who)
        player.pick_dice(len(faces))
        player.answer()

    def check(self, key, name):
        """Call for a prepared check from one character."""
        self.gm.do("run_check", key=key)
        for other in ("Hilda", "Pip", "Isolde", "Osmund"):
            self.gm.page.locator("#dialog").get_by_label(other).set_checked(other == name)
        self.gm.confirm()

    def hand_out(self, key):
        self.gm.do("hand_out", key=key)
        self.gm.confirm()

    def reward(self, key, ability):
        self.gm.do("give_reward", key=key)
        for who in ("hilda", "pip"):
            self.gm.api.do("place_stars", who=who, stars={ability: 1})
        for player in (self.aya, self.ren):
            player.catch_up()
            player.page.locator(f"[data-name={ability}] input").filter(visible=True).fill("1")
            player.answer()

    def strike(self, who, effect, target, faces, *, chains=True):
        self.player(who).do("take_turn", who=who, effect=effect, target=target)
        self.roll(who, faces)
        if chains:
            self.player(who).do("finish", who=who)


def test_the_silent_bell_is_played_to_its_rewards(server, person):
    table = Table(server, person)
    gm, aya, ren = table.gm, table.aya, table.ren

    gm.do("show_scene", key="inn")
    ren.sees("Three nights since someone stole the clapper.")
    aya.sees("鐘の舌を盗まれて三晩になる。")
    gm.do("introduce", key="berta")
    table.hand_out("notice")
    table.check("belfry", "Isolde")
    table.roll("isolde", "623451")
    ren.sees("Isolde, Gather: result 2 against 2. Success")
    assert "The truth:" not in ren.page.content()

    gm.do("show_scene", key="landing")
    gm.do("introduce", key="marga")
    aya.catch_up()
    aya.unfold()
    aya.do("declare", effect="RAP1")
    aya.page.locator("#dialog").get_by_label("渡し守マルガ").check()
    aya.confirm()
    table.roll("osmund", "66234")
    aya.do("finish")
    aya.unfold()
    aya.do("negotiate")
    aya.page.locator("#dialog").get_by_label("渡し守マルガ").check()
    aya.page.locator("#dialog").get_by_label("内密の質問").check()
    aya.confirm()
    aya.answer()
    gm.sees("It costs 2 friendship.")
    gm.sees("Marga the ferrywoman agrees.")
    table.hand_out("chart")

    gm.do("show_scene", key="marsh")
    gm.show("gm")
    gm.unfold()
    server.load_dice("4")
    gm.do("roll_table", key="marsh")
    gm.show("table")
    ren.sees("An old heron")
    table.check("channel", "Pip")
    table.roll("pip", "611234")
    table.roll("pip", "6623")
    ren.sees("Pip, Search: result 4 against 4. Success")

    gm.do("show_scene", key="mill")
    gm.do("introduce", key="nico")
    table.check("wheel", "Hilda")
    table.roll("hilda", "6234")
    ren.sees("Hilda, Parkour: result 2 against 3. Failure")
    table.hand_out("receipt")
    ren.show("notes")
    expect(ren.page.locator("#panel")).to_contain_text("in his present condition")
    ren.show("act")
    table.reward("midpoint", "special")
    ren.sees("Isolde grows: Special ★6")

    gm.do("show_scene", key="toll")
    gm.do("open_fight", key="toll")
    ren.catch_up()
    ren.check_accessibility()
    table.strike("isolde", "MAG5", "tollkeeper", "6" * 9 + "2" * 9, chains=False)
    ren.sees("The Tollkeeper is defeated!")
    table.strike("hilda", "SWD1", "drowned", "666666")
    table.strike("pip", "RNG2", "drowned-2", "6666666", chains=False)
    table.strike("osmund", "MEL2", "drowned-3", "6666666")
    gm.do("strike", who="drowned-4", target="isolde")
    ren.answer()  # Dodge.
    table.roll("isolde", "623")
    ren.sees("Isolde takes 2 damage.")
    table.strike("hilda", "SWD1", "drowned-4", "666666")
    ren.sees("The fight is won.")

    gm.do("show_scene", key="dawn")
    table.reward("farewell", "meteor")
    table.reward("finale", "athletics")
    gm.sees("Osmund grows: Athletics ★3")
    ren.sees("Isolde grows: Meteor ★4")
    ren.sees("Isolde grows: Athletics ★3")
