"""Where a backdrop is found: among a room's or a pack's uploads, or built in."""

from rokumen.kernel.pack import Pack
from rokumen.packs.references import built_in_backdrops
from rokumen.web.render import static_root


def picture_url(home: str, name: str) -> str:
    if name.endswith(".webp"):
        return f"{home}/media/{name}"
    return f"{static_root()}/backdrops/{name if name in built_in_backdrops() else 'table'}.svg"


def cover_of(pack: Pack | None) -> str:
    """A backdrop to stand for a pack. Its first scene is too often a tavern."""
    backdrops = [scene.backdrop for scene in pack.scenes.values() if scene.backdrop] if pack else []
    return backdrops[:2][-1] if backdrops else "table"
