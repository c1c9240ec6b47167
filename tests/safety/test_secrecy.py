"""Two rooms that differ only in their secrets send a player, and the TV, the same bytes."""

import os
from random import Random

import pytest
from msgspec.structs import replace

from rokumen.exchange.logs import LAYOUTS
from rokumen.kernel.commands import Act, Place
from rokumen.kernel.roster import Kind, Side
from rokumen.kernel.seat import GM, ONLOOKER
from rokumen.systems import SYSTEMS, package, system
from rokumen.table.perspective import Perspective
from rokumen.web.render import environment
from tests.safety.probes import PANELS, as_json, pick, picture, routes
from tests.safety.twins import PACKS, WORDS, Twins

SEEDS = range(int(os.environ.get("ROKUMEN_SEEDS", "1")))
STEPS = 30

REVEALING = {"reveal_trigger", "clear_trigger", "set_target", "grant_rewind", "confirm_time_out"}
"""Besides what is behind the GM's screen, public play leaves these out."""
OFF_STAGE = {
    "20d": {"type": "add_foes", "off_stage": True, "count": 2},
    "2dr": {"type": "bring_npcs", "hidden": True, "count": 2},
}
ON_STAGE = {"bring_on", "stage", "copy_npc", "oppose"}
IN_PLAIN_SIGHT = ("position", "friendship:")
"""A foe's numbers that the table can see."""


class Session:
    """Random public play in both rooms, and secret moves in either."""

    def __init__(self, twins, seed):
        self.twins, self.random = twins, Random(seed)
        self.first, self.second = twins.both
        self.moves = []

    # What Aya and the TV get

    def same(self, what, look):
        text = self.twins.same(f"{what}, after {self.moves[-4:]}", look)
        assert not [word for word in WORDS if word in text], what

    def get(self, path, **params):
        self.same(path, lambda twin: twin.aya.request("GET", path, params=params))

    def glance(self):
        for twin in self.twins.both:  # First, in case what is drawn for the GM were kept for all.
            twin.gm_screen.catch_up()
        self.same("the socket", lambda twin: twin.screen.catch_up())
        self.same("the TV", lambda twin: twin.tv.catch_up())
        self.get("/api/rooms/{room}")
        for who in self.random.sample(self.names(), 2):
            self.watch(panel="sheet", focus=who, speaker=who, palette=True)

    def watch(self, **watching):
        self.same(watching, lambda twin: twin.screen.catch_up(watching=watching))

    def look_everywhere(self):
        self.glance()
        for panel in PANELS:
            self.watch(panel=panel)
        for who in self.names():
            self.watch(panel="sheet", focus=who)
        for method, path in routes():
            if method == "GET" and "{room}" in path and path.count("{") == 1:
                self.get(path, before=2**40, text="m", who=self.first.aya.who)
        for who in self.random.sample(self.names(), 2):
            self.get("/r/{room}/print", who=who)
            self.get("/r/{room}/export/character", who=who, form="udonarium")
        for page in printed_pages(self.first.room.system.id):
            self.get("/r/{room}/print", page=page)
        for layout in LAYOUTS:
            self.get("/r/{room}/export/log", layout=layout)
        self.same("the log", lambda twin: {"log": twin.aya.log()})
        self.same("the TV page", lambda twin: twin.gm.request("GET", "/r/{room}/tv"))
        for media in {path.name for twin in self.twins.both for path in twin.room.media.files()}:
            self.get(f"/r/{{room}}/media/{media}")
        for offer in self.offers_to_aya():
            self.ask(as_json(offer.command))

    def ask(self, command):
        path = "/r/{room}/dialog"
        self.same(f"{command}'s dialog", lambda twin: twin.aya.request("POST", path, json=command))

    def pry(self):
        """Aya names what only the GM should know of, wherever a command takes a name."""
        commands = [as_json(offer.command) for offer in self.offers_to_aya()]
        commands += [
            {"type": "say", "text": "{HP}", "who": ""},
            {"type": "take_character", "who": ""},
            {"type": "write_notes", "who": ""},
            {"type": "hand_out", "key": "", "seats": []},
        ]
        guesses = [who for who in self.off_stage() if WORDS[1] not in who] or ["letter", "omens"]
        for command in self.random.sample(commands, 4):
            names = [key for key, value in command.items() if key != "type" and type(value) is str]
            if names := [name for name in names if name != "who"] or names:
                command[self.random.choice(names)] = self.random.choice(guesses)
                self.ask(command)
                self.send("aya", command)

    def names(self):
        return [token.id for token in self.second.room.game().roster(GM)]

    def off_stage(self):
        return [token.id for token in self.second.room.game().roster(GM) if token.hidden]

    def offers_to_aya(self):
        room = self.first.room
        table = Perspective(room, room.setup.members[self.first.aya.id])
        return [offer for who in (None, *table.mine) for offer in table.offers(who)]

    # Public play

    def send(self, sender, command):
        self.moves.append(command)
        seed = self.random.random()

        def reply(twin):
            twin.load(seed)
            return getattr(twin, sender).post(command, step=twin.room.head.step)

        self.same(f"the reply to {sender}", reply)

    def foes(self):
        return [t.id for t in self.first.room.game().roster(ONLOOKER) if t.side is Side.FOE]

    def play(self, pick_a_fight):
        room = self.first.room
        offers = [offer for offer in room.game().offers() if _is_public(offer)]
        if pick_a_fight and not self.foes():
            prepared = [offer for offer in offers if offer.command.place is Place.PREPARED]
            offers = [o for o in prepared if o.command.key in room.pack.fights] or offers
        tries = (pick(offers, self.random) for _try in range(100))
        command = next(each for each in tries if WORDS[0] not in repr(each))
        owners = {self.first.aya.who: "aya", self.first.ren.who: "ren"}
        sender = "gm" if command.gm_only else owners.get(getattr(command, "who", ""), "gm")
        self.send(sender, as_json(command))

    def undo(self):
        if all((mark := t.room.head.last_action) and mark.public for t in self.twins.both):
            self.send("gm", {"type": "undo"})

    # Secrets

    def whisper(self):
        """Only one room's Ren and GM have anything to say."""
        twin = self.random.choice(self.twins.both)
        gm, ren, word = twin.gm, twin.ren, twin.word
        ren.do("say", text=f"S2D6 {word}")
        ren.do("say", text=word, to=["gm"])
        gm.do("say", text=f"1D6 {word}", to=[ren.id])
        gm.do("roll_table", key="omens", secret=True)
        gm.do("hand_out", key="letter", seats=[ren.id])
        ren.do("write_notes", who=ren.who, notes=word, palette=word)
        self.moves.append("whispers")

    def work_backstage(self):
        """In the second room, the GM keeps foes off stage and does things to them.

        Any move of the GM's ends a player's chance to undo, so this waits for a lull.
        """
        twin, head = self.second, self.second.room.head
        mine = {mark.free_for for mark in (head.last_choice, head.last_action) if mark}
        if head.state.stack or twin.aya.id in mine:
            return
        if twin.room.system.id in OFF_STAGE and not self.off_stage():
            key = "foe" if twin.room.system.id == "20d" else "key"
            for foe in twin.room.pack.foes:
                twin.gm.do(**OFF_STAGE[twin.room.system.id], **{key: foe})
            where = {"who": self.off_stage()[0]}
            upload = "/r/{room}/upload/portrait"
            twin.gm.request(
                "POST", upload, params=where, content=picture("green")
            ).raise_for_status()
        for who in self.random.sample(self.off_stage(), min(3, len(self.off_stage()))):
            offers = [
                offer
                for offer in twin.room.game().offers_for(who)
                if not offer.refusal and _stays_backstage(offer.command)
            ]
            command = as_json(pick(offers, self.random))
            self.moves.append(("backstage", command))
            twin.gm.do(**command)

    def look_at_other_numbers(self):
        """For a moment, each room's GM gives a foe quite different numbers."""
        if not (foes := self.foes()):
            return
        who = self.random.choice(foes)
        for more, twin in enumerate(self.twins.both):
            values = {
                number.key: min(number.high, number.value + 1 + 2 * more)
                for number in twin.room.game().numbers(GM, who)
                if number.kind is not Kind.DERIVED and not number.key.startswith(IN_PLAIN_SIGHT)
            }
            self.moves.append(("numbers", who, values))
            twin.gm.do("set_numbers", who=who, values=values)
        self.glance()
        self.watch(panel="sheet", focus=who)
        for twin in self.twins.both:
            twin.gm.do("undo")


def printed_pages(system_id):
    folder = package(system_id).rpartition(".")[2]
    macros = environment("en").get_template(f"{folder}/print.html").module
    return macros.pages | macros.gm_pages


def _is_public(offer):
    command = offer.command
    behind_screen = command.gm_only and command.place is Place.SCREEN
    reveals = command.type in REVEALING or WORDS[0] in repr(command)
    return not (offer.refusal or behind_screen or reveals)


def _stays_backstage(command):
    return isinstance(command, Act) and command.type not in ON_STAGE


def play_through(folder, system_id, seed, steps=STEPS):
    with Twins(folder, system_id) as twins:
        session, random = Session(twins, seed), Random(seed)
        pack = twins.both[0].room.pack
        scene = random.choice([key for key in pack.scenes if key not in WORDS])
        session.send("gm", {"type": "show_scene", "key": scene})
        session.work_backstage()
        session.whisper()
        session.look_everywhere()
        for step in range(steps):
            session.play(pick_a_fight=step >= steps // 3)
            sometimes = [session.work_backstage, session.look_at_other_numbers, session.pry]
            random.choice([*sometimes, *sometimes, session.whisper, session.undo])()
            session.glance()
            if step % 15 == 14:
                session.look_everywhere()
        gm_sees = [twin.gm.look() for twin in twins.both]
        assert gm_sees[0] != gm_sees[1]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system_id", SYSTEMS)
def test_a_player_cannot_tell_the_rooms_apart(tmp_path, caplog, system_id, seed):
    assert system_id in PACKS, "Say in twins.py what this system keeps secret."
    play_through(tmp_path, system_id, seed)
    assert not [record.exc_text for record in caplog.records if record.exc_info]


def test_a_planted_leak_is_caught(tmp_path, monkeypatch):
    """This one gives away no secret word: only how many foes wait off stage."""
    game = system("2dr")
    honest = game.roster

    def roster(self, seat):
        icon = f"dice-{len(honest(self, GM))}"
        return [replace(token, icon=icon) for token in honest(self, seat)]

    monkeypatch.setattr(game, "roster", roster)
    with pytest.raises(AssertionError, match="Leak in the socket"):
        play_through(tmp_path, "2dr", 0, steps=0)
