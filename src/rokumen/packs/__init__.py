"""Reading, checking and writing packs."""

from rokumen.packs.shipped import pack_from, shipped, shipped_ids

__all__ = ["pack_from", "shipped", "shipped_ids"]
