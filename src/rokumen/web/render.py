"""Templates, in the reader's language. Words are put into it as they are written out."""

import zlib
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final

import msgspec
from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
)
from jinja2.runtime import Context
from litestar import Response
from markupsafe import Markup

from rokumen.i18n import ROOT, say
from rokumen.kernel.text import Bilingual, Language, Phrase, phrasebook
from rokumen.web.kept import kept
from rokumen.web.site import Connection

WEB: Final = Path(__file__).parent


def extras(kind: str) -> dict[str, Path]:
    """The ``templates`` or ``static`` folder of each system and feature, by its package's name."""
    return {path.parent.name: path for path in sorted(ROOT.glob(f"*/*/{kind}"))}


@cache
def static_root() -> str:
    """An address that changes with the files, so that browsers can keep them for good."""
    folders = (WEB / "static", *extras("static").values())
    times = [path.stat().st_mtime for folder in folders for path in sorted(folder.rglob("*"))]
    return f"/static/{zlib.crc32(repr(times).encode()):x}"


def language_of(connection: Connection) -> Language:
    asked = connection.cookies.get("language") or connection.headers.get("accept-language", "")
    return "ja" if asked.startswith("ja") else "en"


def percent(chance: Fraction | float) -> str:
    """Never rounds a possibility to 0%, or a doubt to 100%."""
    value = float(chance) * 100
    if 0 < value < 0.1:
        return "<0.1%"
    if value > 99.9 and chance < 1:
        return ">99.9%"
    return f"{value:.1f}%" if 0 < value < 9.95 or 99 < value < 100 else f"{value:.0f}%"


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


class _Prefixed(PrefixLoader):
    """Keeps the prefix in a template's name, by which ``_`` finds the right catalogue."""

    load = BaseLoader.load


@cache
def _phrasebook(template: str) -> Callable[..., Phrase]:
    folder = extras("templates").get(template.partition("/")[0])
    return phrasebook(
        ".".join(folder.parent.relative_to(ROOT.parent).parts) if folder else __name__
    )


class _Context(Context):
    def resolve_or_missing(self, key: str) -> Any:
        return _phrasebook(self.name or "") if key == "_" else super().resolve_or_missing(key)

    def call(
        self,
        function: Any,
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **named: Any,
    ) -> Any:
        """None of our functions takes a context. Jinja's asking cost more than most of them do."""
        return function(*args, **named)


@cache
def environment(language: Language) -> Environment:
    def word(value: object) -> object:
        return say(value, language) if type(value) in (Phrase, Bilingual, list) else value

    def grouped(offers: Iterable[Any], loose_first: bool) -> dict[str, list[Any]]:
        """Under a folded group, loose offers would seem to belong to it."""
        groups: dict[str, list[Any]] = {"": []} if loose_first else {}
        for offer in offers:
            groups.setdefault(say(offer.group, language), []).append(offer)
        return groups

    prefixed = {name: FileSystemLoader(folder) for name, folder in extras("templates").items()}
    env = Environment(
        loader=ChoiceLoader([FileSystemLoader(WEB / "templates"), _Prefixed(prefixed)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=word,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    env.context_class = _Context
    env.globals.update(kept=kept, language=language, static=static_root())
    env.filters.update(
        say=lambda words: say(words, language),
        cached=lru_cache(1024),
        grouped=grouped,
        percent=percent,
        json=to_json,
        checksum=lambda value: f"{zlib.crc32(str(value).encode()):x}",
    )
    return env


@cache
def macros(language: Language, template: str) -> Any:
    return environment(language).get_template(template).module


def render(template: str, language: Language, /, **context: Any) -> Markup:
    return Markup(environment(language).get_template(template).render(context))


def page(
    connection: Connection, template: str, /, status: int = 200, **context: Any
) -> Response[str]:
    """A whole page, whose template extends ``base.html``."""
    theme = connection.cookies.get("theme", "")
    html = render(template, language_of(connection), theme=theme, **context)
    return Response(str(html), media_type="text/html", status_code=status)
