"""Rate limits."""

import time
from collections.abc import Hashable
from typing import Final

from rokumen.kernel.refusal import Refusal
from rokumen.kernel.text import phrasebook

_ = phrasebook(__name__)

MAX_TRACKED: Final = 20_000


class RateLimit:
    """A token bucket for each key."""

    def __init__(self, burst: int, per_second: int) -> None:
        self.burst, self.per_second = burst, per_second
        self._buckets: dict[Hashable, tuple[float, float]] = {}

    def spend(self, key: Hashable, cost: float = 1) -> None:
        now = time.monotonic()
        tokens, then = self._buckets.pop(key, (self.burst, now))
        tokens = min(self.burst, tokens + (now - then) * self.per_second)
        self._buckets[key] = (tokens - cost if tokens >= cost else tokens, now)
        if len(self._buckets) > MAX_TRACKED:
            del self._buckets[next(iter(self._buckets))]  # The one unused for longest.
        if tokens < cost:
            reason = _(
                "Too fast: the limit is {burst} at once and {rate} a second.",
                burst=self.burst,
                rate=self.per_second,
            )
            raise Refusal("too_fast", reason)
