"""Small packs, and archives as other programs make them."""

import io
import zipfile

from PIL import Image

HEAD = """format = 1
system = "2dr"
id = "cellar"
extends = "core"
name = "地下室　１"
"""
CELLAR = f"""{HEAD}
[foes.king]
name = "Rat king"
hp = 12

[fights.nest]
name = "The nest"
foes = {{ king = 1 }}

[scenes.stairs]
name = "Stairs"
text = \"\"\"
　It's dark.
１２ steps # down\"\"\"
backdrop = "cave"
prepared = ["nest"]

[tables.drip]
name = "Drips"
dice = "1D2"
rows = {{ 1 = "Plip", 2 = "Plop" }}
"""
WITH_MAP = f'{CELLAR}\n[handouts.map]\nname = "Map"\nimage = "地図パ.png"\n'


def picture(colour="teal"):
    Image.new("RGB", (64, 36), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


class _Unmarked(zipfile.ZipInfo):
    """A name in some encoding, with no flag to say which."""

    __slots__ = ("raw",)

    def _encodeFilenameFlags(self):
        return self.raw, self.flag_bits


def zipped(files, encoding=None, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = (_Unmarked if encoding else zipfile.ZipInfo)(name)
            if encoding:
                entry.raw = name.encode(encoding)
            archive.writestr(entry, content, method)
    file.seek(0)
    return file
