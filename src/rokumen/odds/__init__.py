"""Exact odds: distributions, and the questions that systems answer with them."""

from rokumen.odds.distribution import Distribution
from rokumen.odds.questions import Answer, OneOf, Question, Ratio, Switch, Whole, Wholes
from rokumen.odds.work import afford

__all__ = [
    "Answer",
    "Distribution",
    "OneOf",
    "Question",
    "Ratio",
    "Switch",
    "Whole",
    "Wholes",
    "afford",
]
