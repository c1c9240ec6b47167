"""``rokumen simulate``."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, get_args

import click

from rokumen.cli.output import echo_json, json_option, tell
from rokumen.kernel.bot import Policy
from rokumen.kernel.text import phrasebook

if TYPE_CHECKING:
    from rokumen.simulate import Amount, Chance, Report, Simulation

_ = phrasebook(__name__)

_BAR: Final = 24


@click.command("simulate")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--trials", type=int, metavar="N", help="How many fights to play.  [default: 2500]")
@click.option("--seed", type=int, metavar="N", help="Another seed, other dice.  [default: 0]")
@click.option("--fight", default="", metavar="KEY", help="One of the pack's prepared fights.")
@click.option("--policy", type=click.Choice(get_args(Policy)), help="The party's tactics.")
@click.option("--find", metavar="FOE", help="Find how many of this foe the party can take on.")
@click.option(
    "--win",
    type=click.FloatRange(1, 99),
    metavar="PERCENT",
    help="The chance of victory that --find aims for.  [default: 85]",
)
@click.option(
    "--workers",
    type=click.IntRange(0, 61),
    metavar="N",
    help="Processes to play on; 0 is this one alone.  [default: one for each core]",
)
@click.option("--log", is_flag=True, help="Print one typical fight as well.")
@json_option
def command(
    file: Path,
    fight: str,
    policy: Policy | None,
    win: float | None,
    workers: int | None,
    log: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Play a fight many times, and say how it tends to go.

    FILE is a pack, whose ready characters take on the fight named by --fight, or a fight file:

    \b
        system = "2dr"
        pack = "fantasy"
        foes = { goblin = 4, ogre = 1 }
    """
    from rokumen.simulate import Simulation, read_matchup

    if win and not options["find"]:
        raise click.UsageError(tell(_("--win goes with --find.")))
    options["win"] = win and win / 100
    matchup = read_matchup(file, fight=fight, policy=policy, lone_foe=options["find"] or "")
    given = {name: value for name, value in options.items() if value is not None}
    report = _watch(Simulation(matchup, **given), workers)
    if as_json:
        echo_json(_as_json(report))
    else:
        _draw(report, log)


def _watch(simulation: Simulation, workers: int | None) -> Report:
    """Show the running estimate, if anybody is looking."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        return simulation.run(workers)
    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    with (
        Progress(*columns, console=console, transient=True) as progress,
        closing(simulation.reports(workers)) as reports,
    ):
        task = progress.add_task("", total=simulation.trials)
        for report in reports:
            count = f"×{report.matchup.fight.foes[simulation.find]} " if simulation.find else ""
            estimate = f"{count}{tell(_('Victory'))} {report.victory} ({report.victory.bounds})"
            progress.update(task, completed=report.trials, description=estimate)
    return report


def _draw(report: Report, with_log: bool) -> None:
    from rich.bar import Bar
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    table = Table.grid(
        Column(overflow="fold"),
        Column(justify="right", style="bold"),
        Column(justify="right", style="dim"),
        Column(),
        padding=(0, 2),
    )

    def chances(colour: str, *rows: tuple[object, Chance]) -> None:
        for label, chance in rows:
            bar = Bar(1, 0, chance.value, width=_BAR, color=colour)
            table.add_row(tell(label), str(chance), chance.bounds, bar)

    if search := report.search:
        foe = report.matchup.pack.foes[search.foe].name
        console.print(tell(search.verdict(foe)), style="bold")
        chances("cyan", *((f"{tell(foe)} ×{n}", won) for n, won in search.tried.items()))
        table.add_row()
    foes = [f"{tell(foe.name)} ×{count}" for foe, count in report.foes]
    console.print(tell(_("{fight}: {foes}", fight=report.matchup.fight.name, foes=foes)), "\n")
    chances("green", (_("Victory"), report.victory))
    chances("red", (_("Someone dies"), report.any_death))
    chances("red", *((f"  {tell(sheet.name)}", death) for sheet, death in report.deaths))
    table.add_row()
    table.add_row(tell(_("Mean cost")))
    for label, amount in [(_("Rounds"), report.rounds), *report.spent]:
        table.add_row(f"  {tell(label)}", str(amount), amount.bounds)
    console.print(table, "")
    if report.unfinished.times:
        console.print(tell(report.caveat), style="yellow")
    console.print(tell(report.basis))
    if report.unused:
        console.print(tell(_("The bots did not use:")), tell(report.unused))
    if with_log and report.typical:
        console.rule(tell(report.typical.title))
        for line in report.typical.log:
            faces = list(line.roll.faces) if line.roll else ""
            text = f"{'× ' * line.struck}{tell(line.text)} {faces}".rstrip()
            console.print(text, style="dim" if line.struck else "bold" * (line.tone == "heading"))


def _as_json(report: Report) -> dict[str, object]:
    def estimate(figure: Chance | Amount) -> dict[str, object]:
        low, high = figure.interval()
        return {"value": figure.value, "low": low, "high": high}

    def amount(figure: Amount) -> dict[str, object]:
        return estimate(figure) | {"counts": dict(sorted(figure.counts.items()))}

    matchup, search, typical = report.matchup, report.search, report.typical
    return {
        "system": matchup.pack.system,
        "pack": matchup.pack.id,
        "fight": tell(matchup.fight.name),
        "foes": matchup.fight.foes,
        "policy": matchup.policy,
        "seed": report.seed,
        "trials": report.trials,
        "unfinished": report.unfinished.times,
        "victory": estimate(report.victory),
        "any_death": estimate(report.any_death),
        "deaths": [{"name": tell(pc.name), **estimate(death)} for pc, death in report.deaths],
        "rounds": amount(report.rounds),
        "spent": [{"name": tell(label), **amount(spent)} for label, spent in report.spent],
        "unused": [tell(name) for name in report.unused],
        "typical": typical
        and [
            {"text": tell(line.text), "dice": line.roll and line.roll.faces, "struck": line.struck}
            for line in typical.log
        ],
        "search": search
        and {
            "foe": search.foe,
            "wanted": search.wanted,
            "count": search.count,
            "tried": {n: estimate(won) | {"trials": won.trials} for n, won in search.tried.items()},
        },
    }
