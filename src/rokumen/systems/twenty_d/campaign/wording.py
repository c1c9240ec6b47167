"""Editing text that a pack gives in both languages, one language at a time."""

from msgspec.structs import replace

from rokumen.kernel.text import Language, Text


def wording(text: Text, language: Language) -> str:
    return text if isinstance(text, str) else getattr(text, language)


def reworded(old: Text, new: str, language: Language) -> Text:
    """The other language stays as it is.

    >>> from rokumen.kernel.text import Bilingual
    >>> reworded(Bilingual("河賊", "Pirate"), "Captain", "en")
    Bilingual(ja='河賊', en='Captain')
    """
    new = new.replace("\r\n", "\n").strip()
    if new == wording(old, language).strip():
        return old
    return new if isinstance(old, str) else replace(old, **{language: new})
