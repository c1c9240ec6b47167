"""Reading and checking a pack, and one with ten times the content. Linear cost is 10x."""

from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.timing import best_time
from rokumen.packs import read_pack, shipped, to_toml

TABLES = ("characters", "foes", "scenes", "handouts")


def reading_time(pack, copies, folder):
    more = {
        name: table | {f"{key}-{n}": table[key] for key in table for n in range(1, copies)}
        for name in TABLES
        for table in [getattr(pack, name)]
    }
    path = Path(folder, "pack.toml")
    path.write_text(to_toml(replace(pack, id="mine", **more)), encoding="utf-8")
    return best_time(lambda: read_pack(path)), path.stat().st_size


with TemporaryDirectory() as scratch:
    for game in (("20d", "fantasy"), ("2dr", "fantasy"), ("brave", "escape")):
        (small, size), (large, larger) = (reading_time(shipped(*game), n, scratch) for n in (1, 10))
        print(
            f"{game[0]}: {small * 1000:.0f} ms for {size // 1024} KB,"
            f" {large / small:.1f}x that for {larger // 1024} KB"
        )
