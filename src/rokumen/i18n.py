"""Wording for a reader, from the ``ja.po`` catalogues that stand beside the code they serve."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rokumen.kernel.text import Bilingual, Language, Phrase, Text, worded

ROOT = Path(__file__).parent


@cache
def catalogues() -> dict[str, dict[str, str]]:
    """Every package's Japanese, by the package's dotted name."""
    from babel.messages.pofile import read_po

    found = {}
    for path in sorted(ROOT.rglob("ja.po")):
        with path.open("rb") as file:
            messages = {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
        found[".".join(path.parent.relative_to(ROOT.parent).parts)] = messages
    return found


@cache
def japanese(module: str) -> Mapping[str, str]:
    """The nearest catalogue comes first, since two games may translate one word differently."""
    nearest_first = sorted(
        catalogues(), key=lambda name: -len(name) * f"{module}.".startswith(f"{name}.")
    )
    return dict(ChainMap(*(catalogues()[name] for name in nearest_first)))


def _in_japanese(phrase: Phrase) -> str:
    return japanese(phrase.module).get(phrase.template, phrase.template)


def _in_english(phrase: Phrase) -> str:
    return phrase.template


def say(words: object, language: Language) -> str:
    """Put a phrase, a text or a list of them into a language."""
    return worded(words, language, _in_japanese if language == "ja" else _in_english)


def in_both(words: object) -> Text:
    """Word something for keeping, so that it no longer depends on the catalogues."""
    ja, en = say(words, "ja"), say(words, "en")
    return ja if ja == en else Bilingual(ja, en)
