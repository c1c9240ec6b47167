"""The grammar of the common commands. Rolling and odds both start here.

::

    command  = "D66" [order] | "C" sum | sum [compare (sum | "?")]
             | pools(B) [target]
             | pools(R) ("[" threshold "]" [target] | [target] ["@" threshold])
             | pools(U) ("[" sum "]" [modifier] [target] | [modifier] [target] ["@" sum])
             | atom ("TY" | "TZ") atom
    pools(X) = atom X atom {"+" atom X atom}
    sum      = product {("+" | "-") product}
    product  = factor {"*" factor | "/" factor [rounding]}
    factor   = {"+" | "-"} (atom | (atom "D" [atom] | "D" atom) [keep [atom]])
    atom     = number | "(" sum ")"
"""

import re
from typing import Final, TypeAlias

from rokumen.kernel.text import phrasebook
from rokumen.notation.limits import MOST_DIGITS, MOST_NESTING, check_digits
from rokumen.notation.pools import ExplodingDice, ExtraDice, Pool, SeparateDice, Tally
from rokumen.notation.result import DiceError
from rokumen.notation.sums import (
    COMPARISONS,
    Calculation,
    Chain,
    DiceTerm,
    Keep,
    Negated,
    Node,
    Number,
    Parenthesised,
    Sum,
    Target,
    TensAndUnits,
    value_of,
)

_ = phrasebook(__name__)

Command: TypeAlias = (
    Sum | Calculation | TensAndUnits | SeparateDice | ExtraDice | ExplodingDice | Tally
)

_TOKEN: Final = re.compile(r"[0-9]+(?:D[0-9]+|)|[<>!=]+|[KD][HL]|MAX|MIN|T[YZ]|.?", re.DOTALL)
"""The commonest term, as in ``3D6``, is one token. The last token is always the empty one."""
_HAS_DICE: Final = re.compile(r"C[-+(0-9].*|[-+*/()0-9UCRF]*[DBRUT].*")
_NOT_ECHOED: Final = re.compile(r"(?<![0-9)UCRF])\++|(?<![0-9])0+(?=[0-9])")
"""Plus signs that are not additions, and leading zeros."""
_D66_COMMANDS: Final = frozenset(("D66", "D66N", "D66A", "D66S", "D66D"))
_SIGNS: Final = frozenset("+-")
_SCALINGS: Final = frozenset("*/")
_ROUNDINGS: Final = {"U": "U", "C": "U", "R": "R", "F": "F"}
_KEEPS: Final = {"KH": "KH", "KL": "KL", "DH": "DH", "DL": "DL", "MAX": "KH", "MIN": "KL"}
_SPELLINGS: Final = {"<=": "<=|=<", ">=": ">=|=>", "<>": "<>|!=|=!", "<": "<", ">": ">", "=": "="}
"""How each comparison may be typed. The first one found in a run of signs wins."""


class _Chat(Exception):
    """The text is not a command."""


def parse(word: str, typed: str = "") -> Command | None:
    """Read a command in upper-case ASCII, without its secret ``S`` or comment.

    One of BCDice's messages quotes the command as it was ``typed``.
    """
    if word in _D66_COMMANDS:
        return TensAndUnits(word[3:])
    try:
        parser = _Parser(word)
        command = parser.command(word, typed)
    except _Chat:
        return None
    except DiceError:
        if _HAS_DICE.fullmatch(word):
            raise
        return None  # A row of brackets or digits breaks no limit: it is only chat.
    return None if parser.next else command


def parse_expression(word: str) -> Node | None:
    """Read arithmetic in upper-case ASCII, with or without dice."""
    parser = _Parser(word)
    try:
        node = parser.sum()
    except _Chat:
        return None
    return None if parser.next else node


class _Parser:
    """Recursive descent. ``next`` is the coming token, and ``later`` a stack of the rest."""

    __slots__ = ("depth", "later", "next", "terms")

    def __init__(self, word: str) -> None:
        if len(word) > MOST_DIGITS:
            check_digits(word)
        self.later: list[str] = _TOKEN.findall(word)
        self.later.reverse()
        self.next = self.later.pop()
        self.depth = 0
        self.terms = 0
        """How many dice terms have been read, to tell where dice are missing or out of place."""

    def take(self) -> str:
        token, self.next = self.next, self.later.pop()
        return token

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise _Chat

    # Commands

    def command(self, word: str, typed: str) -> Command:
        if self.next == "C":
            return self.calculation(word)
        node = self.sum()
        if not self.terms:
            if word[0] in _SIGNS or type(node) is Chain:
                raise _Chat
            return self.pool_command(node, typed or word)
        if not self.next:
            return Sum(node)
        comparison = self.comparison()
        if not comparison:
            raise _Chat
        if self.next == "?":
            self.take()
            return Sum(node, unknown_target=f"{comparison}?")
        return Sum(node, Target(comparison, self.constant()))

    def calculation(self, word: str) -> Calculation:
        self.take()
        node = self.sum()
        if self.terms:
            raise _Chat
        # Minus signs are echoed as typed, so the echo comes from the text, not from the tree.
        echo = _NOT_ECHOED.sub("", word[1:]).replace("U", "C")
        wrapped = type(node) is Parenthesised and echo.startswith("(")
        return Calculation(node, echo if wrapped else f"({echo})")

    def pool_command(self, count: Node, typed: str) -> Command:
        if self.next not in ("B", "R", "U", "TY", "TZ"):
            raise _Chat
        letter = self.take()
        pools = [Pool(value_of(count), self.amount())]
        while self.next == "+" and self.after_atom() == letter:
            self.take()
            more = self.amount()
            self.take()
            pools.append(Pool(more, self.amount()))
        if letter == "B":
            return SeparateDice(pools, self.target())
        if letter == "R":
            return self.extra_dice(pools, typed)
        if letter == "U":
            return self.exploding_dice(pools)
        if len(pools) > 1 or pools[0].count < 1 or pools[0].sides < 1:
            raise _Chat
        return Tally(pools[0], letter)

    def after_atom(self) -> str:
        """Look past a plus sign and an atom, to tell another pool from a modifier."""
        tokens, depth = reversed(self.later), 0
        for token in tokens:
            depth += (token == "(") - (token == ")")
            if depth <= 0:
                break
        return next(tokens, "")

    def extra_dice(self, pools: list[Pool], typed: str) -> ExtraDice:
        comparison, number = "", None
        if self.accept("["):
            comparison, number = self.comparison(), self.constant()
            self.expect("]")
        target = self.target()
        if number is None and self.accept("@"):
            comparison, number = self.comparison(), self.constant()
        if number is None:
            return ExtraDice(pools, target, target, typed)
        comparison = comparison or (target.comparison if target else ">=")
        return ExtraDice(pools, Target(comparison, number), target, typed)

    def exploding_dice(self, pools: list[Pool]) -> ExplodingDice:
        threshold = None
        if self.accept("["):
            threshold = self.constant()
            self.expect("]")
        modifier = self.constant(after=Number(0)) if self.next in _SIGNS else 0
        target = self.target()
        if threshold is None and self.accept("@"):
            threshold = self.constant()
        return ExplodingDice(pools, threshold or 0, modifier, target)

    def target(self) -> Target | None:
        comparison = self.comparison()
        return Target(comparison, self.constant()) if comparison else None

    def comparison(self) -> str:
        if self.next in COMPARISONS:
            return self.take()
        for comparison, spellings in _SPELLINGS.items():
            if re.search(spellings, self.next):
                self.take()
                return comparison
        return ""

    # Numbers that may be worked out, but not rolled

    def constant(self, after: Node | None = None) -> int:
        terms = self.terms
        node = self.sum(after)
        return node.value if type(node) is Number else self.fixed(node, terms)

    def amount(self, default: int | None = None) -> int:
        """An atom without dice, which may be left out if it has a default."""
        if self.next.isdigit():
            return int(self.take())
        if self.next != "(" and default is not None:
            return default
        terms = self.terms
        return self.fixed(self.parenthesised(), terms)

    def fixed(self, node: Node, terms_before: int) -> int:
        if self.terms != terms_before:
            raise _Chat
        return value_of(node)

    # Expressions. These run for every roll, so they pop the stack themselves.

    def sum(self, after: Node | None = None) -> Node:
        first = after or self.factor()
        if self.next in _SCALINGS:
            first = self.product(first)
        rest = []
        while (sign := self.next) in _SIGNS:
            self.next = self.later.pop()
            node = self.factor()
            if self.next in _SCALINGS:
                node = self.product(node)
            elif type(node) is Negated:  # "+-2" is echoed as "-2".
                sign, node = "-" if sign == "+" else "+", node.inner
            rest.append((sign, node, ""))
        return Chain(first, rest) if rest else first

    def product(self, first: Node) -> Node:
        rest = []
        while (sign := self.next) in _SCALINGS:
            self.next = self.later.pop()
            node = self.factor()
            rounds = sign == "/" and self.next in _ROUNDINGS
            rest.append((sign, node, _ROUNDINGS[self.take()] if rounds else ""))
        return Chain(first, rest)

    def factor(self) -> Node:
        token = self.next
        if token.isdigit():
            self.next = self.later.pop()
            return self.dice(int(token)) if self.next == "D" else Number(int(token))
        count, _d, sides = token.partition("D")
        if count.isdigit():
            self.next = self.later.pop()
            return self.kept(DiceTerm(int(count), int(sides)))
        if token in _SIGNS:
            return self.signed()
        if token == "D":
            return self.lone_die()
        terms, node = self.terms, self.parenthesised()
        return self.dice(self.fixed(node, terms)) if self.next == "D" else node

    def signed(self) -> Node:
        negative = False
        while self.next in _SIGNS:
            negative ^= self.take() == "-"
        return Negated(self.factor()) if negative else self.factor()

    def dice(self, count: int) -> Node:
        self.take()
        return self.kept(DiceTerm(count, self.amount(6)))

    def kept(self, term: DiceTerm) -> Node:
        self.terms += 1
        if self.next not in _KEEPS:
            return term
        rule = self.take()
        few = 1 if rule in ("MAX", "MIN") else self.amount(1)
        if few < 0:
            raise DiceError("negative_keep", _("{n} dice cannot be kept or dropped.", n=few))
        return Keep(term, _KEEPS[rule], few)

    def lone_die(self) -> Node:
        sides = self.later[-1]
        # D66 is a command of its own, which takes no modifier.
        if sides != "(" and (not sides.isdigit() or sides.lstrip("0") == "66"):
            raise _Chat
        return self.dice(1)

    def parenthesised(self) -> Node:
        self.expect("(")
        self.depth += 1
        if self.depth > MOST_NESTING:
            reason = _("Parentheses can be nested at most {n} deep.", n=MOST_NESTING)
            raise DiceError("nested_too_deep", reason)
        node = self.sum()
        self.depth -= 1
        self.expect(")")
        return Parenthesised(node)
