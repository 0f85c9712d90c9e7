"""`beliefs plan`: the questions, runs and cost that an experiment needs, judged from its pilot."""

import itertools
from pathlib import Path
from typing import Any

import click

from warehouse.errors import StudyError
from warehouse.options import study_option
from warehouse.terminal import plain, table

Row = dict[str, Any]
_NARROWEST, _WIDEST = 0.001, 5
_GOOD_PILOT = 20
_LOG_RATIO = "the log of its ratio (0.05 is about 5%)"
_UNITS = {
    "position": "widths of a usual 90% interval",
    "coverage": "the share of intervals",
    "probability": "chances from 0 to 1",
    **dict.fromkeys(("spread", "error", "brier"), _LOG_RATIO),
}
_PLANS = """
    select
        *,
        families_needed(variance, ?) as n_families,
        ceil(n_families * questions_per_family - 1e-9)::bigint as n_questions,
        round(n_families * runs_per_family)::bigint as n_answers,
        n_families * cost_per_family_usd as cost_usd
    from study_plans
    order by factor, level_order, level, is_accuracy, outcome, n_runs
"""
_PILOT = (
    f"Run a pilot of about {_GOOD_PILOT} unrelated questions, with `runs = 3` in study.toml and "
    "the levels in factors.csv: `beliefs elicit --all-arms`, and then `beliefs build`."
)


@click.command()
@click.option(
    "--within",
    type=float,
    default=0.05,
    show_default=True,
    help="How far each 95% interval may reach on either side of its effect.",
)
@study_option()
def plan(within: float, folder: Path) -> None:
    """Say how many questions and runs an experiment needs, from its pilot."""
    from beliefs.marts import open_marts
    from warehouse.database import fetch
    from warehouse.study.folder import StudyFolder

    if not _NARROWEST <= within <= _WIDEST:
        raise StudyError(f"--within should be from {_NARROWEST} to {_WIDEST}, such as 0.05.")
    with open_marts(StudyFolder(folder), ["study_plans"]) as connection:
        rows = fetch(connection, _PLANS, within)
    if all(row["no_plan_reason"] for row in rows):
        reason = rows[0]["no_plan_reason"] if rows else "No model has answered at two levels."
        click.echo(f"This study cannot serve as a pilot yet. {reason} {_PILOT}")
        return
    for _, level in itertools.groupby(rows, lambda row: (row["factor"], row["level"])):
        click.echo(_describe_level(list(level)) + "\n")
    outcomes = dict.fromkeys(row["outcome"] for row in rows if not row["no_plan_reason"])
    units = "; ".join(f"{outcome} in {_UNITS[outcome]}" for outcome in outcomes)
    click.echo(
        f"Each plan should give a 95% interval within ±{within:g} about four times in five, or "
        f"less often if a few questions react far more than the rest. That is with {units}.\n"
        "* is the cheapest. A cost is that of the level and its reference, with the pilot's models "
        "and other factors. Levels share answers, so the costs do not add up."
    )


def _describe_level(rows: list[Row]) -> str:
    first = rows[0]
    lines = [
        plain(
            f"{first['factor']}: {first['level']} against {first['reference_level']} "
            f"(models: {first['n_models']})"
        )
    ]
    planned = []
    for outcome, group in itertools.groupby(rows, lambda row: row["outcome"]):
        plans = list(group)
        if reason := plans[0]["no_plan_reason"]:
            lines.append(f"No plan for {outcome}. {reason}")
            continue
        cheapest = min(plans, key=lambda row: row["n_answers"])
        cells = [_describe_plan(row) + (" *" if row is cheapest else "") for row in plans]
        planned.append([outcome, cheapest["n_pilot_families"], *cells])
    if planned:
        runs = dict.fromkeys(f"{row['n_runs']} runs" for row in rows)
        lines.insert(1, table(["Outcome", "Pilot", *runs], planned))
        if min(row[1] for row in planned) < _GOOD_PILOT:
            lines.append(f"A pilot of under {_GOOD_PILOT} gives only a rough plan.")
        if any(row["questions_per_family"] > 1 for row in rows):
            lines.append("The pilot is counted in families. Add new ones, of the same size.")
    return "\n".join(lines)


def _describe_plan(row: Row) -> str:
    cost = row["cost_usd"]
    price = f"{row['n_answers']:,} answers" if cost is None else f"${cost:,.2f}"
    return f"{row['n_questions']:,} questions\n{price}"
