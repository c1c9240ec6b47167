"""Noticing that what a page was drawn from has since changed, in another tab or on the disk.

A page sends the version back as ``was``. A script that leaves it out writes unconditionally.
"""

import hashlib

import msgspec


def version_of(value: object) -> str:
    """What does not exist has the empty version."""
    return "" if value is None else hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def is_outdated(was: str | None, value: object) -> bool:
    return was is not None and was != version_of(value)
