import io
import wave

import pytest
from PIL import Image

from rokumen import media
from rokumen.kernel.refusal import Refusal
from rokumen.media import Media


def picture(size=(40, 20), kind="PNG", mode="RGB", **options):
    Image.new(mode, size, "red" if mode == "RGB" else 0).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def tune():
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(256)) * 32)
    return file.getvalue()


def test_a_photo_is_turned_upright_scaled_and_stripped(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Tell-tale camera"})
    folder = Media(tmp_path)
    path = folder.path(folder.add_image(picture((4000, 2000), "JPEG", exif=exif)))
    with Image.open(path) as kept:
        assert (kept.size, dict(kept.getexif())) == ((960, 1920), {})
    assert b"Tell-tale" not in path.read_bytes()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        pytest.param(b"<svg xmlns='http://www.w3.org/2000/svg'/>", "bad_media", id="svg"),
        pytest.param(picture((300, 300), "JPEG")[:700], "bad_media", id="cut short"),
        pytest.param(b"", "bad_media", id="empty"),
        pytest.param(picture((8000, 5001), mode="1"), "too_large", id="pixels"),
        pytest.param(bytes(10 * 2**20 + 1), "too_large", id="bytes"),
    ],
)
def test_what_is_no_usable_picture(tmp_path, data, code):
    with pytest.raises(Refusal) as refusal:
        Media(tmp_path).add_image(data)
    assert (refusal.value.code, Media(tmp_path).files()) == (code, [])


def test_a_folder_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(media, "MAX_FOLDER_BYTES", len(tune()) + 10)
    folder = Media(tmp_path)
    assert folder.add_audio(tune()) == folder.add_audio(tune())
    with pytest.raises(Refusal, match="500 MB"):
        folder.add_image(picture())


def test_media_follows_the_stage(server):
    gm = server.room("brave")
    aya = gm.join("Aya")
    assert aya.request("POST", "/r/{room}/upload/music", content=tune()).status_code == 403
    assert gm.request("POST", "/r/{room}/upload/music", content=picture()).status_code == 400
    gm.request("POST", "/r/{room}/upload/music", content=tune()).raise_for_status()
    address = f"/r/{gm.room}/media/{aya.look()['stage']['music']}"
    assert aya.request("GET", address).content == tune()
    assert aya.request("GET", address, {"range": "bytes=0-3"}).content == b"RIFF"
    assert server.http.get(address).status_code == 401
    gm.do("set_stage", music="")
    assert aya.request("GET", address).status_code == 404
    assert gm.request("GET", address).headers["content-type"] == "audio/wav"
