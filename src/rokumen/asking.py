"""Finding a system's odds questions by name."""

from importlib import import_module

from rokumen import systems
from rokumen.odds import Question


def questions(system_id: str) -> dict[str, Question]:
    """A system's questions. The first goes by the system's id, and the rest like ``2dr-attack``."""
    first, *rest = import_module(f"{systems.package(system_id)}.questions").QUESTIONS
    return {system_id: first} | {f"{system_id}-{question.name}": question for question in rest}


def find_question(name: str) -> Question | None:
    system_id = name.partition("-")[0]
    return questions(system_id).get(name) if system_id in systems.SYSTEMS else None
