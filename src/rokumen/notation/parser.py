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
    factor   = {"+" | "-"} (atom ["D" [atom] [keep [atom]]] | "D" atom)
    atom     = number | "(" sum ")"
"""

import re
from typing import Final, TypeAlias

from rokumen.kernel.text import phrasebook
from rokumen.notation.limits import MOST_DIGITS, MOST_NESTING, too_large
from rokumen.notation.pools import ExplodingDice, ExtraDice, Pool, SeparateDice, Tally
from rokumen.notation.result import DiceError
from rokumen.notation.sums import (
    COMPARISONS,
    D66,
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

_TOKEN: Final = re.compile(r"[0-9]+|[<>!=]+|[KD][HL]|MAX|MIN|T[YZ]|.", re.DOTALL)
_D66: Final = re.compile("D66([ANSD]?)")
_END: Final = ""
_SIGNS: Final = frozenset("+-")
_ROUNDINGS: Final = {"U": "/U", "C": "/U", "R": "/R", "F": "/F"}
_KEEPS: Final = {"KH": "KH", "KL": "KL", "DH": "DH", "DL": "DL", "MAX": "KH", "MIN": "KL"}
_SPELLINGS: Final = {"<=": "<=|=<", ">=": ">=|=>", "<>": "<>|!=|=!", "<": "<", ">": ">", "=": "="}
"""How each comparison may be typed. The first one found in a run of signs wins."""


class _Chat(Exception):
    """The text is not a command."""


def parse(word: str, typed: str = "") -> Command | None:
    """Read a command in upper-case ASCII, without its secret ``S`` or comment.

    One of BCDice's messages quotes the command as it was ``typed``.
    """
    if word.startswith("D66") and (match := _D66.fullmatch(word)):
        return TensAndUnits(match[1])
    parser = _Parser(word)
    try:
        command = parser.command(typed or word)
    except _Chat:
        return None
    return command if parser.next == _END else None


def parse_expression(word: str) -> Node | None:
    """Read arithmetic in upper-case ASCII, with or without dice."""
    parser = _Parser(word)
    try:
        node = parser.sum()
    except _Chat:
        return None
    return node if parser.next == _END else None


class _Parser:
    """Recursive descent with one token of lookahead."""

    __slots__ = ("at", "depth", "next", "terms", "tokens")

    def __init__(self, word: str) -> None:
        self.tokens: list[str] = [*_TOKEN.findall(word), _END]
        self.next = self.tokens[0]
        self.at = self.depth = 0
        self.terms = 0
        """How many dice terms have been read, to tell where dice are missing or out of place."""

    def take(self) -> str:
        token = self.next
        self.at += 1
        self.next = self.tokens[self.at]
        return token

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise _Chat

    def after_atom(self, at: int) -> str:
        """Look past the atom that starts at a position, to see which kind of dice it counts."""
        tokens, depth = self.tokens, 0
        while token := tokens[at]:
            depth += (token == "(") - (token == ")")
            at += 1
            if depth <= 0:
                break
        return tokens[at]

    # Commands

    def command(self, typed: str) -> Command:
        if self.next == "C":
            return self.calculation()
        match self.after_atom(0):
            case "B":
                return SeparateDice(self.pools("B"), self.target())
            case "R":
                return self.extra_dice(typed)
            case "U":
                return self.exploding_dice()
            case "TY" | "TZ" as letters:
                pool = self.pool(letters)
                if pool.count < 1 or pool.sides < 1:
                    raise _Chat
                return Tally(pool, letters)
        node = self.sum()
        if not self.terms:
            raise _Chat
        if self.next == _END:
            return Sum(node)
        comparison = self.comparison()
        if not comparison:
            raise _Chat
        if self.accept("?"):
            return Sum(node, unknown_target=f"{comparison}?")
        return Sum(node, Target(comparison, self.constant()))

    def calculation(self) -> Calculation:
        self.take()
        node = self.sum()
        if self.terms:
            raise _Chat
        # Minus signs are echoed as typed, so the echo comes from the tokens, not from the tree.
        echo = "".join(str(int(t)) if t.isdigit() else t for t in self.tokens[1 : self.at])
        echo = re.sub(r"(?<![0-9)UCRF])\++", "", echo).replace("U", "C")
        wrapped = type(node) is Parenthesised and echo.startswith("(")
        return Calculation(node, echo if wrapped else f"({echo})")

    def extra_dice(self, typed: str) -> ExtraDice:
        pools, comparison, number = self.pools("R"), "", None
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

    def exploding_dice(self) -> ExplodingDice:
        pools, threshold = self.pools("U"), None
        if self.accept("["):
            threshold = self.constant()
            self.expect("]")
        modifier = self.constant(after=Number(0)) if self.next in _SIGNS else 0
        target = self.target()
        if threshold is None and self.accept("@"):
            threshold = self.constant()
        return ExplodingDice(pools, threshold or 0, modifier, target)

    def pools(self, letter: str) -> list[Pool]:
        pools = [self.pool(letter)]
        while self.next == "+" and self.after_atom(self.at + 1) == letter:
            self.take()
            pools.append(self.pool(letter))
        return pools

    def pool(self, letter: str) -> Pool:
        count = self.amount()
        self.expect(letter)
        return Pool(count, self.amount())

    def target(self) -> Target | None:
        comparison = self.comparison()
        return Target(comparison, self.constant()) if comparison else None

    def comparison(self) -> str:
        if self.next in COMPARISONS:
            return self.take()
        for comparison, spellings in _SPELLINGS.items():
            if self.next != _END and re.search(spellings, self.next):
                self.take()
                return comparison
        return ""

    # Numbers that may be worked out, but not rolled

    def constant(self, after: Node | None = None) -> int:
        terms = self.terms
        return self.fixed(self.sum(after), terms)

    def amount(self) -> int:
        if self.next.isdigit():
            return self.number()
        terms = self.terms
        return self.fixed(self.parenthesised(), terms)

    def optional_amount(self, default: int) -> int:
        return self.amount() if self.next.isdigit() or self.next == "(" else default

    def fixed(self, node: Node, terms_before: int) -> int:
        if self.terms != terms_before:
            raise _Chat
        return value_of(node)

    # Expressions

    def sum(self, after: Node | None = None) -> Node:
        first, rest = after or self.product(), []
        while self.next in _SIGNS:
            sign, node = self.take(), self.product()
            if type(node) is Negated:  # "+-2" is echoed as "-2".
                sign, node = "-" if sign == "+" else "+", node.inner
            rest.append((sign, node))
        return Chain(first, rest) if rest else first

    def product(self) -> Node:
        first, rest = self.factor(), []
        while self.next == "*" or self.next == "/":
            operation, node = self.take(), self.factor()
            if operation == "/" and self.next in _ROUNDINGS:
                operation = _ROUNDINGS[self.take()]
            rest.append((operation, node))
        return Chain(first, rest) if rest else first

    def factor(self) -> Node:
        negative = False
        while self.next in _SIGNS:
            negative ^= self.take() == "-"
        node: Node
        if self.next.isdigit():
            count = self.number()
            node = self.dice(count) if self.next == "D" else Number(count)
        elif self.next == "D":
            node = self.lone_die()
        else:
            terms, node = self.terms, self.parenthesised()
            if self.next == "D":
                node = self.dice(self.fixed(node, terms))
        return Negated(node) if negative else node

    def dice(self, count: int) -> Node:
        self.take()
        term = DiceTerm(count, self.optional_amount(6))
        self.terms += 1
        if self.next not in _KEEPS:
            return term
        rule = self.take()
        few = 1 if rule in ("MAX", "MIN") else self.optional_amount(1)
        if few < 0:
            reason = _("{n} dice cannot be kept or dropped.", n=few)
            raise DiceError("negative_keep", reason)
        return Keep(term, _KEEPS[rule], few)

    def lone_die(self) -> Node:
        self.take()
        literal, sides = self.next.isdigit(), self.amount()
        if literal and sides == D66:  # That is the D66 command, which takes no modifier.
            raise _Chat
        self.terms += 1
        return DiceTerm(1, sides)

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

    def number(self) -> int:
        digits = self.take()
        if len(digits) > MOST_DIGITS:
            raise too_large()
        return int(digits)
