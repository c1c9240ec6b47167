"""Finds the phrases in the source, and compares them with the ``ja.po`` nearest to each file."""

import ast
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "rokumen"
NAME = "ja.po"
# Babel's own header holds dates, which would change the file at every run.
HEADER = rb"""msgid ""
msgstr ""
"Language: ja\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def _python_literals(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.IfExp(_, one, other):
            yield from _python_literals(one)
            yield from _python_literals(other)


def _python_phrases(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        match node:
            case ast.Call(ast.Name("_"), [template, *_]):
                yield from _python_literals(template)
            case ast.Call(ast.Name("titled"), arguments, keywords):
                named = [keyword.value for keyword in keywords if keyword.arg in ("title", "help")]
                for argument in arguments + named:
                    yield from _python_literals(argument)


def _template_literals(node: nodes.Node | None) -> Iterator[str]:
    match node:
        case nodes.Const(value=str(text)):
            yield text
        case nodes.CondExpr(expr1=one, expr2=other):
            yield from _template_literals(one)
            yield from _template_literals(other)


def _template_phrases(path: Path) -> Iterator[str]:
    environment = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    tree = environment.parse(path.read_text(encoding="utf-8"), filename=str(path))
    for call in tree.find_all(nodes.Call):
        match call:
            case nodes.Call(node=nodes.Name(name="_"), args=[template, *_]):
                yield from _template_literals(template)


READERS = {".py": _python_phrases, ".html": _template_phrases}


def under(folder: Path) -> list[Path]:
    return sorted(folder.rglob(NAME))


def nearest(source: Path) -> Path | None:
    """The catalogue that serves a source file."""
    return next((folder / NAME for folder in source.parents if (folder / NAME).exists()), None)


def phrases(catalogue: Path) -> set[str]:
    """The English that a catalogue has to translate."""
    return {
        phrase
        for source in catalogue.parent.rglob("*")
        if source.suffix in READERS and nearest(source) == catalogue
        for phrase in READERS[source.suffix](source)
        if phrase
    }


def read(catalogue: Path) -> dict[str, str]:
    with catalogue.open("rb") as file:
        messages = read_po(file, abort_invalid=True)
    return {str(message.id): str(message.string) for message in messages if message.id}


def write(catalogue: Path, japanese: Mapping[str, str]) -> None:
    messages = Catalog()
    for english in sorted(japanese):
        messages.add(english, japanese[english]).flags.clear()
    body = BytesIO()
    write_po(body, messages, width=0, omit_header=True)
    catalogue.write_bytes((HEADER + body.getvalue()).rstrip() + b"\n")


def _fields(template: str) -> dict[str, str]:
    return {name: spec or "" for _, name, spec, _ in Formatter().parse(template) if name}


def fault(english: str, japanese: str) -> str | None:
    """What is wrong with a translation, if anything."""
    if not japanese:
        return "no Japanese"
    try:
        wanted, found = _fields(english), _fields(japanese)
    except ValueError:
        return "unmatched brace"
    if wanted.keys() != found.keys():
        return "placeholders differ"
    if any("/" in spec for spec in found.values()):
        return "English plural in the Japanese"
    return None


def faults(catalogue: Path) -> dict[str, str]:
    """Everything wrong with a catalogue, by phrase."""
    wanted, held = phrases(catalogue), read(catalogue)
    found = {
        english: fault(english, held.get(english, "")) if english in wanted else "no longer used"
        for english in sorted(wanted | held.keys())
    }
    return {english: problem for english, problem in found.items() if problem}


def update(catalogues: list[Path], given: Mapping[str, str]) -> set[str]:
    """Match catalogues to the source, with ``given`` translations. Return those that fit nowhere.

    A phrase that has moved from one of these catalogues to another takes its Japanese along.
    """
    wanted = {catalogue: phrases(catalogue) for catalogue in catalogues}
    held = {catalogue: read(catalogue) for catalogue in catalogues}
    moved = {
        english: japanese
        for catalogue in catalogues
        for english, japanese in held[catalogue].items()
        if english not in wanted[catalogue]
    }
    for catalogue in catalogues:
        known = moved | {en: ja for en, ja in held[catalogue].items() if ja} | dict(given)
        write(catalogue, {english: known.get(english, "") for english in wanted[catalogue]})
    return set(given).difference(*wanted.values())
