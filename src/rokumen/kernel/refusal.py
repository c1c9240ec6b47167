"""The one way to say no."""

from rokumen.kernel.text import Words


class Refusal(Exception):
    """Something was not done, and nothing changed.

    ``code`` is stable and meant for programs; ``reason`` is meant for people.
    """

    def __init__(self, code: str, reason: Words) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return str(self.reason)
