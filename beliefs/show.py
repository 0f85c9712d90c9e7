"""`beliefs show`: one quantity in the terminal, or the runs behind one of its cells."""

import shutil
from collections.abc import Iterator, Mapping
from typing import Any

from beliefs.marts import Connection, open_marts
from beliefs.panel import Panel
from udfs.answers import QUANTILE_KEYS
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.study import Study
from warehouse.terminal import plain, table

_POOLED = """
    select
        model_name, count(*) as n_runs, sum(weight) as weight,
        if(model_name is null, weighted_avg(point, weight), avg(point)) as center,
        list(knots) as knots, if(model_name is null, list(weight), null) as weights
    from selected
    where quantity_id = ? and knots is not null
    group by rollup ((model_id, model_name))
"""
_ROWS = f"""
    select
        * exclude (knots, weights),
        [pooled_quantile(knots, level, weights) for level in [0.05, 0.25, 0.75, 0.95]] as ends
    from ({_POOLED} having model_name is not null or sum(weight) > 0)
    order by model_name is null, center, model_name
"""


def show(study: Study, quantity: str, model: str | None, panel: Panel) -> str:
    with open_marts(study, panel.marts) as connection:
        [about] = fetch(connection, "from study")
        found = _find(connection, "quantity", quantity)
        panel.select(connection)
        unit = f" ({found['unit']})" if found["unit"] else ""
        synthetic = ", synthetic data" * about["is_synthetic"]
        reading = f", {about['reading']} reading" * about["has_two_readings"]
        heading = f"{found['quantity_name']}{unit}: arm {panel.arm}{reading}"
        if model is None:
            lines = list(_strips(connection, found["quantity_id"], panel))
        else:
            lines = list(_runs(connection, found["quantity_id"], _find(connection, "model", model)))
        cautions = list(_cautions(connection, found["quantity_id"], panel.arm))
    if not lines:
        raise StudyError(
            f"No runs match for {found['quantity_id']}. Check --arm, --where and --weights."
        )
    return plain("\n".join([" ".join(heading.split()) + synthetic, "", *lines, *cautions]))


def _cautions(connection: Connection, quantity_id: str, arm: str) -> Iterator[str]:
    """State the data issues of the plotted runs that the study has not accepted."""
    query = """
        select issue, count(*) as n, min(concat(model_id || ': ', detail)) as example
        from data_issues
        where not is_accepted and coalesce(arm, $2) = $2 and coalesce(quantity_id, $1) = $1
            and coalesce(model_id, quantity_id) is not null
            and (model_id is null or model_id in (select model_id from selected))
        group by issue order by issue
    """
    for row in fetch(connection, query, quantity_id, arm):
        more = f" (and {row['n'] - 1:,} more like it in data_issues)" * (row["n"] > 1)
        yield f"Caution, {row['issue']}: {row['example']}{more}"


def _find(connection: Connection, kind: str, text: str) -> dict[str, Any]:
    """Find a model or quantity by its id or name, or by a part of either that only it has."""
    rows = fetch(connection, f"from panel_{'models' if kind == 'model' else 'quantities'}")
    names = [(row[f"{kind}_id"].casefold(), row[f"{kind}_name"].casefold()) for row in rows]
    exact = [row for row, pair in zip(rows, names, strict=True) if text.casefold() in pair]
    matches = exact or [
        row for row, pair in zip(rows, names, strict=True) if text.casefold() in "\n".join(pair)
    ]
    if len(matches) == 1:
        return matches[0]
    listed = "".join(
        f"\n  {row[f'{kind}_id']}: {row[f'{kind}_name']}" for row in (matches or rows)[:40]
    )
    raise StudyError(
        plain(
            f"{'More than one' if matches else 'No'} {kind} matches {text!r}. Choose from:{listed}"
        )
    )


def _strips(connection: Connection, quantity_id: str, panel: Panel) -> Iterator[str]:
    rows = fetch(connection, _ROWS, quantity_id)
    if not rows or rows[-1]["model_name"] is not None:
        return
    low = min(min(row["ends"][0], row["center"]) for row in rows)
    high = max(max(row["ends"][-1], row["center"]) for row in rows)
    pool = f"Pool of {len(rows) - 1}" + f", {panel.weights} weights" * (panel.weights != "equal")
    cells = [
        [
            " ".join((row["model_name"] or pool).split()),
            row["n_runs"],
            f"{row['center']:.4g}",
            "[{0:.4g}, {3:.4g}]".format(*row["ends"]),
        ]
        for row in rows
    ]
    header, rule, *lines = table(["Model", "Runs", "Center", "90% interval"], cells).splitlines()
    width = max(shutil.get_terminal_size((100, 24)).columns - len(rule) - 3, 20)
    left = f"{low:.3g}"
    yield f"{header:{len(rule)}}  {left}{f'{high:.3g}':>{width - len(left)}}"
    for row, line in zip(rows, lines, strict=False):
        if row is rows[0] or row is rows[-1]:
            yield f"{rule}  {'-' * width}"
        yield f"{line:{len(rule)}}  {_strip(row, low, high, width)}"
    yield "\n● center   ━ pooled 50% interval   ─ pooled 90% interval"


def _strip(row: Mapping[str, Any], low: float, high: float, width: int) -> str:
    p05, p25, p75, p95, center = (
        round((x - low) / ((high - low) or 1) * (width - 1)) for x in [*row["ends"], row["center"]]
    )
    marks = (
        "●" if i == center else "━" if p25 <= i <= p75 else "─" if p05 <= i <= p95 else " "
        for i in range(width)
    )
    return "".join(marks).rstrip()


def _runs(connection: Connection, quantity_id: str, model: Mapping[str, Any]) -> Iterator[str]:
    query = """
        select runs.* from runs semi join selected using (arm, model_id, quantity_id, run_index)
        where quantity_id = ? and model_id = ? order by run_index
    """
    for run in fetch(connection, query, quantity_id, model["model_id"]):
        flags = [flag for flag in ("reordered", "coerced", "misrecorded") if run[f"is_{flag}"]]
        status = ", ".join(filter(None, [run["parse_status"], run["unusable_reason"], *flags]))
        yield f"{model['model_name']}, run {run['run_index']} ({status})"
        numbers = [
            f"{key} {run[key]:g}" for key in ("point", *QUANTILE_KEYS) if run[key] is not None
        ]
        yield "  " + ("  ".join(numbers) or "not counted")
        yield from (f"  | {line}" for line in (run["response_text"] or "").splitlines())
        yield ""
