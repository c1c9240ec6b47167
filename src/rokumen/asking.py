"""Finding a system's odds questions by name, and answering them for a reader."""

from collections.abc import Mapping
from importlib import import_module

from rokumen import systems
from rokumen.odds import Question
from rokumen.odds.expressions import dice_odds
from rokumen.odds.report import Report, dice_report, question_report


def questions(system_id: str) -> dict[str, Question]:
    """A system's questions. The first goes by the system's id, and the rest like ``2dr-attack``."""
    first, *rest = import_module(f"{systems.package(system_id)}.questions").QUESTIONS
    return {system_id: first} | {f"{system_id}-{question.name}": question for question in rest}


def find_question(name: str) -> Question | None:
    system_id = name.partition("-")[0]
    return questions(system_id).get(name) if system_id in systems.SYSTEMS else None


def report_on(name: str, typed: Mapping[str, str]) -> Report:
    """Answer the named question or, for any other name, the dice command in ``typed["text"]``."""
    if question := find_question(name):
        return question_report(question, question.ask(typed))
    return dice_report(dice_odds(typed.get("text", "")))
