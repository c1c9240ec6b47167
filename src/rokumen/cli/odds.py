"""``rokumen odds``. A system's subcommands are made from its questions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

import click

from rokumen.cli.output import echo_json, json_option, tell
from rokumen.cli.roll import TAKES_DICE_TEXT, dice_text
from rokumen.kernel.text import phrasebook
from rokumen.systems import SYSTEMS

if TYPE_CHECKING:
    from rokumen.odds import Question
    from rokumen.odds.questions import AnyParameter
    from rokumen.odds.report import Report

_ = phrasebook(__name__)

_BAR: Final = 30


class _Questions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from rokumen.asking import questions

        return [*self.commands, *(name for id_ in SYSTEMS for name in questions(id_))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from rokumen.asking import find_question

        question = find_question(cmd_name)
        return _command_for(cmd_name, question) if question else self.commands.get(cmd_name)


@click.group("odds", cls=_Questions)
def command() -> None:
    """Exact odds of a dice command or of a system's check."""


@command.command(context_settings=TAKES_DICE_TEXT)
@click.argument("words", metavar="TEXT", nargs=-1)
@json_option
def dice(words: tuple[str, ...], as_json: bool) -> None:
    """Any sum, keep/drop or success count, such as "4D6KH3>=13" or "5B10>=8"."""
    from rokumen.odds import afford
    from rokumen.odds.estimates import printing
    from rokumen.odds.expressions import dice_odds
    from rokumen.odds.report import dice_report

    odds = dice_odds(dice_text(words))
    if not as_json:
        return _draw(dice_report(odds))
    outcomes = odds.outcomes
    afford(printing(len(outcomes.weights), outcomes.total.bit_length()))
    success = {"success": outcomes.chance(odds.target.met_by)} if odds.target else {}
    return echo_json({"outcomes": outcomes.probabilities(), **success})


def _command_for(name: str, question: Question) -> click.Command:
    from rokumen.odds.report import question_report

    @json_option
    def ask(as_json: bool, **typed: Any) -> None:
        answers = question.ask(typed)
        if as_json:
            echo_json(answers)
        else:
            _draw(question_report(question, answers))

    about = f"{tell(question.title)}\n\n{tell(question.about)}"
    options = [_option(parameter, question) for parameter in question.parameters]
    return click.command(name, help=about, params=options)(ask)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _option(parameter: AnyParameter, question: Question) -> click.Option:
    from rokumen.odds import OneOf, Switch, Wholes
    from rokumen.odds.questions import as_typed

    flag, label = _flag(parameter.name), tell(parameter.label)
    if isinstance(parameter, Switch):
        return click.Option([flag], flag_value="on", default=None, help=label)
    if optional := parameter.name in question.either:
        others = [_flag(name) for name in question.either if name != parameter.name]
        label = tell(_("{label} (or {others})", label=label, others=others))
    settings: dict[str, Any] = {"required": not optional}
    if parameter.default is not None:
        default = as_typed(parameter.default)
        settings = {"default": default, "show_default": bool(default)}
    if isinstance(parameter, OneOf):
        settings["type"] = click.Choice([str(option.value) for option in parameter.options])
    else:
        more = ",..." if isinstance(parameter, Wholes) else ""
        settings["metavar"] = f"{parameter.low}..{parameter.high}{more}"
    return click.Option([flag], help=label, **settings)


def _draw(report: Report) -> None:
    from rich import box
    from rich.bar import Bar
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(tell(report.title), style="bold")
    figures = Table.grid(
        Column(), Column(justify="right", style="bold"), Column(style="dim"), padding=(0, 2)
    )
    for figure in report.figures:
        figures.add_row(tell(figure.label), figure.shown, figure.exact)
    console.print(figures)
    for chart in report.charts:
        headings = [chart.label, _("Chance"), *[_("At least"), _("At most")] * chart.cumulative]
        columns = (Column(tell(heading), justify="right", overflow="fold") for heading in headings)
        table = Table(*columns, "", box=box.SIMPLE_HEAD)
        for row in chart.rows:
            label = f"✓ {row.label}" if row.succeeds else row.label
            bar = Bar(1, 0, row.height, width=_BAR, color="green" if row.succeeds else "cyan")
            table.add_row(*(label, row.chance, row.at_least, row.at_most)[: len(headings)], bar)
        console.print(table)
