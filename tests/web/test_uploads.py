"""Deleting the pictures and music that nothing uses any more."""

import os
import time

import pytest

from rokumen import media
from rokumen.packs import Library
from tests.packs.samples import picture
from tests.support.server import HOST_KEY, ApiSeat
from tests.web.test_editor import Editor, Page
from tests.web.test_media import tune


class Folder(Editor):
    """An editor, with a view of its files on the disk."""

    def __init__(self, seat, home, files):
        super().__init__(seat, home)
        self.files = files

    def names(self):
        return {path.name for path in self.files.files()}

    def upload(self, colour):
        return self.post("/upload/image", content=picture(colour)).json()["name"]

    def an_hour_passes(self):
        for path in self.files.files():
            os.utime(path, (time.time() - media.FRESH_SECONDS - 1,) * 2)

    def offered(self):
        return set(Page(self.get("/uploads")).form.get("name", ()))

    def delete(self, names):
        assert self.post("/uploads", data={"name": list(names)}).status_code == 303


@pytest.fixture
def room(server):
    gm = server.room("2dr", "fantasy")
    return Folder(gm, "/r/{room}/pack", server.site.rooms.media(gm.room))


@pytest.fixture(params=["library", "room"])
def folder(request, server):
    if request.param == "room":
        return request.getfixturevalue("room")
    library = Library.of(server.data)
    pack = library.start("2dr", "core", "Mine")
    return Folder(ApiSeat(server, "", HOST_KEY), f"/packs/2dr/{pack.id}", library.media(pack))


def test_only_old_files_that_the_pack_does_not_name_are_deleted(folder):
    named, unused, unticked, chosen, again = map(
        folder.upload, ["red", "blue", "green", "black", "white"]
    )
    folder.edit("handouts/entry", {"v.name.en": "Map", "v.image": named})
    folder.an_hour_passes()
    assert folder.offered() == {unused, unticked, chosen, again}

    folder.edit("scenes/entry", {"v.name.en": "Pool", "v.backdrop": chosen})
    unsaved = folder.upload("pink")
    folder.upload("white")
    assert folder.offered() == {unused, unticked}
    folder.delete([*folder.names() - {unticked}, "../pack.toml", unused])
    assert folder.names() == {named, unticked, chosen, again, unsaved}
    assert folder.edit("handouts/entry", {"v.name.en": "New", "v.image": unsaved}).status == 303


def test_what_the_table_shows_stays_and_what_it_replaced_goes(room):
    def upload(use, content):
        before = room.names()
        room.seat.request("POST", f"/r/{{room}}/upload/{use}", content=content).raise_for_status()
        return room.names() - before

    room.seat.do("bring_npcs", key="wolf", hidden=True)
    (wolf,) = room.seat.server.site.rooms._open[room.seat.room].head.state.cast
    uses = ["backdrop", f"portrait?who={wolf}"]
    replaced = upload(uses[0], picture("red")) | upload(uses[1], picture("blue"))
    shown = upload(uses[0], picture("green")) | upload(uses[1], picture("black"))
    shown |= upload("music", tune())
    room.an_hour_passes()
    assert room.offered() == replaced
    room.delete(room.names())
    assert (room.names(), len(shown)) == (shown, 3)


def test_a_full_room_takes_uploads_again(folder, monkeypatch):
    monkeypatch.setattr(media, "MAX_FOLDER_BYTES", len(tune()))
    folder.post("/upload/music", content=tune()).raise_for_status()
    assert "delete unused" in folder.post("/upload/image", content=picture()).json()["reason"]
    folder.an_hour_passes()
    folder.delete(folder.offered())
    assert {folder.upload("red")} == folder.names()
