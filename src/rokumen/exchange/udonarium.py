"""Udonarium's saved characters and rooms."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Final
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from rokumen.exchange.foreign import Foreign, Slot, lines_of, meaning, tidied
from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

MEMO: Final = "プロフィール"
HEADROOM: Final = 99
"""Every resource needs a maximum. One that has none gets this much room to grow."""

_MEMOS: Final = {MEMO: True, "profile": True}
_NOT_XML: Final = re.compile(r"[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def read(text: str, file: str) -> Iterator[Foreign]:
    """The character in an XML file, or every one in a room."""
    try:
        root = fromstring(text)
    except DefusedXmlException:
        reason = _("{file} defines XML entities, which Udonarium never does.", file=file)
        raise Refusal("bad_file", reason) from None
    except ParseError as error:
        reason = _("{file} is not valid XML: {why}", file=file, why=str(error))
        raise Refusal("bad_file", reason) from None
    return map(_character, [root] if root.tag == "character" else root.iterfind("character"))


def _character(root: Element) -> Foreign:
    name = root.findtext("data/data[@name='common']/data[@name='name']", "")
    groups = [
        group
        for group in root.iterfind("data/data")
        if group.get("name") not in ("image", "common")
    ]
    leaves = (leaf for group in groups for leaf in group.iter("data") if leaf is not group)
    slots = [_slot(leaf) for leaf in leaves if not len(leaf)]
    memo = next((slot for slot in slots if meaning(slot.label, _MEMOS)), Slot("", ""))
    rest = tuple(slot for slot in slots if slot is not memo)
    return Foreign(tidied(name), rest, memo.value, lines_of(root.findtext("chat-palette", "")))


def _slot(leaf: Element) -> Slot:
    """A resource's text is its maximum."""
    label, text = tidied(leaf.get("name", "")), tidied(leaf.text or "")
    if leaf.get("type") != "numberResource":
        return Slot(label, text)
    return Slot(label, tidied(leaf.get("currentValue", "")) or text, True, text)


def write(character: Foreign) -> bytes:
    """A zip to drop on the table."""
    place = {"location.name": "table", "location.x": "0", "location.y": "0"}
    root = Element("character", place, posZ="0", rotate="0", roll="0")
    body = _data(root, "character")
    _data(_data(body, "image"), "imageIdentifier", type="image")
    common, detail = _data(body, "common"), _data(body, "detail")
    _data(common, "name", character.name)
    _data(common, "size", "1")

    resources, values = _data(detail, "リソース"), _data(detail, "データ")
    for slot in character.slots:
        if slot.counter:
            most = slot.maximum or str(max(slot.amount[0] or 0, 0) + HEADROOM)
            _data(resources, slot.label, most, type="numberResource", currentValue=slot.value)
        else:
            kind = {"type": "note"} if "\n" in slot.value or len(slot.value) > 30 else {}
            _data(values, slot.label, slot.value, **kind)
    _data(values, MEMO, character.memo, type="note")

    # Plain Udonarium has no ":HP-3".
    palette = "\n".join(line for line in character.palette if not line.startswith((":", "：")))
    SubElement(root, "chat-palette", dicebot="DiceBot").text = _NOT_XML.sub("", palette)
    indent(root)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.xml", tostring(root, "UTF-8", xml_declaration=True))
    return file.getvalue()


def _data(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, "data", attributes, name=_NOT_XML.sub("", name))
    element.text = _NOT_XML.sub("", text)
    return element
