"""`beliefs show`: one quantity in the terminal, by model or by round, or the runs of one cell."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from beliefs.marts import Connection, open_marts, redactor
from beliefs.panel import RUNS, Panel, describe_members, find
from beliefs.scales import Scale
from beliefs.show_plot import Line, plot
from beliefs.weights import COOKE_CAUTION
from udfs.levels import WHOLE, level_key
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.terminal import plain

Row = dict[str, Any]
# A row for each model, and one without a model for the pool of them all, for each option if any.
_POOLED = """
    select
        * exclude (beliefs, belief_weights),
        [pooled_quantile(beliefs, level, belief_weights) for level in [0.05, 0.25, 0.75, 0.95, 0.5]]
            as quantiles
    from (
        select
            model_id, model_name, option, option_order, sum(weight) > 0 as is_in,
            bool_and(is_benchmark) as is_benchmark, bool_or(is_interpolated) as is_interpolated,
            if(model_id is null, count(*) filter (where weight > 0), count(*)) as n_runs,
            string_agg(distinct served_model, ', ' order by served_model) as served,
            list(coalesce(working_point, probability)) as points, list(weight) as weights,
            list(belief) filter (where belief is not null) as beliefs,
            if(model_id is null, list(weight) filter (where belief is not null), null)
                as belief_weights
        from selected
        where is_usable
        group by option, option_order, rollup ((model_id, model_name))
        having model_id is not null or sum(weight) > 0
    )
    order by model_id is null, model_id, option_order
"""


def show(
    study: StudyFolder, quantity: str, model: str | None, panel: Panel, over_rounds: bool
) -> str:
    with open_marts(study, panel.marts) as connection:
        [about] = fetch(connection, "from study")
        found = find(connection, "quantity", quantity)
        key, chosen = found["quantity_id"], find(connection, "model", model) if model else None
        place = panel.select(connection, [key])
        scale = Scale(**found["frame"]) if found["frame"] else None
        if over_rounds:
            place = f"arm {panel.arm}, {chosen['model_name'] if chosen else 'all models'}"
            lines = list(_path(connection, key, chosen, panel, scale))
        elif chosen:
            lines = list(_runs(connection, chosen))
        else:
            lines = list(_models(connection, panel, scale))
        if not lines:
            raise StudyError(f"No runs match for {key}. Check --arm, --where and --weights.")
        unit = f" ({found['unit']})" if found["unit"] else ""
        heading = f"{found['quantity_name']}{unit}: {place}"
        if about["is_synthetic"]:
            heading += ", synthetic data"
        if found["true_option"]:
            lines.append(f"What came about: {found['true_option']}.")
        elif not scale and found["true_value"] is not None:
            lines.append(f"The event {'happened' if found['true_value'] else 'did not happen'}.")
        if panel.has_cookes_weights:
            lines.append(COOKE_CAUTION)
        shown = [" ".join(heading.split()), "", *lines, *_cautions(connection, key)]
        return plain("\n".join(redactor(study, connection)(shown)))


def _cautions(connection: Connection, quantity_id: str) -> Iterator[str]:
    """State the data issues of the plotted runs that the study has not accepted."""
    query = """
        select issue, count(*) as n, min(concat(model_id || ': ', detail)) as example
        from data_issues
        where not is_accepted and issue != 'rejected_line' and coalesce(quantity_id, $1) = $1
            and (arm is null or arm in (select arm from selected))
            and (model_id is null or model_id in (select model_id from selected))
        group by issue order by issue
    """
    for row in fetch(connection, query, quantity_id):
        more = f" (and {row['n'] - 1:,} more like it in data_issues)" if row["n"] > 1 else ""
        yield f"Caution, {row['issue']}: {row['example']}{more}"


def _pooled(connection: Connection, scale: Scale | None) -> list[tuple[Row, Line]]:
    """Return each model's line, the lowest first, and then the pool's if there is one."""
    found: list[tuple[Row, Line]] = []
    for _, group in itertools.groupby(fetch(connection, _POOLED), lambda row: row["model_id"]):
        rows = list(group)
        first = rows[0]
        centers = {row["option"]: _center(row, scale) for row in rows}
        if first["quantiles"][0] is not None and scale:
            ends = _on_scale(first["quantiles"][:4], scale)
        else:
            points = first["points"]
            members = [line for row, line in found if row["is_in"]]
            if not first["model_id"] and scale:
                points = [end for line in members for end in line.ends]
            elif not first["model_id"]:
                points = [next(iter(line.centers.values())) for line in members]
            ends = [min(points), max(points)]
        label = " ".join((first["model_name"] or "").split())
        found.append((first, Line(label, first["n_runs"], centers, ends, first["is_interpolated"])))
    return sorted(found, key=lambda each: (not each[0]["model_id"], each[1].centers.get(None, 0)))


def _center(row: Row, scale: Scale | None) -> float:
    """A model's center is the mean of its runs. A pool's is its median, or for chances its mean."""
    if row["model_id"]:
        return float(np.mean(row["points"]))
    weights = np.array(row["weights"], dtype=float)
    if not scale:
        return float(np.average(row["points"], weights=weights))
    if row["quantiles"][-1] is not None:
        return _on_scale(row["quantiles"], scale)[-1]
    halves = [0.5 - 1e-9, 0.5 + 1e-9]
    return float(np.quantile(row["points"], halves, weights=weights, method="inverted_cdf").mean())


def _on_scale(values: list[float], scale: Scale) -> list[float]:
    return list(np.minimum(scale.to_working(values), scale.floors[1]))


def _models(connection: Connection, panel: Panel, scale: Scale | None) -> Iterator[str]:
    if not (found := _pooled(connection, scale)):
        return
    are_in = [row["is_in"] for row, _ in found if row["model_id"]]
    for row, line in found:
        if not row["model_id"]:
            weights = f", {panel.weights} weights" if panel.has_cookes_weights else ""
            line.label = f"Pool of {sum(are_in)}{weights}"
        elif row["is_benchmark"]:
            line.label += " (benchmark)"
    yield from plot([line for _, line in found], "Model", any(are_in), scale)
    # The rows already say who is in a pool of everybody.
    yield from describe_members(connection)[1 if all(are_in) else 0 :]


def _path(
    connection: Connection, quantity_id: str, model: Row | None, panel: Panel, scale: Scale | None
) -> Iterator[str]:
    if not (rounds := panel.rounds(connection, [quantity_id])):
        raise StudyError(
            f"{quantity_id} has no answers in any round. Start one with "
            "`beliefs elicit --round NAME`."
        )
    wanted = model["model_id"] if model else None
    lines: list[Line] = []
    changes: list[str] = []
    before: dict[str, str | None] = {}
    for name in rounds:
        replace(panel, round=name).select(connection, [quantity_id])
        found = _pooled(connection, scale)
        own = [line for row, line in found if row["model_id"] == wanted]
        if not own:
            continue
        served = {
            row["model_id"]: row["served"]
            for row, _ in found
            if row["model_id"] and (row["model_id"] == wanted if model else row["is_in"])
        }
        if before and served.keys() != before.keys():
            changes.append(f"In {name}, other models answered than in the round before.")
        changes += [
            f"In {name}, {key} was served as {now}, and no longer as {before[key]}."
            for key, now in served.items()
            if now and before.get(key) not in (None, now)
        ]
        lines.append(replace(own[0], label=" ".join(name.split())))
        before = served
    if lines:
        yield from plot(lines, "Round", False, scale)
        yield from changes


def _runs(connection: Connection, model: Row) -> Iterator[str]:
    query = f"""
        from {RUNS} as runs semi join selected using (arm, model_id, quantity_id, run_index)
        where model_id = ? order by run_index, option_order
    """
    rows = fetch(connection, query, model["model_id"])
    for _, group in itertools.groupby(rows, lambda row: row["run_index"]):
        options = list(group)
        run = options[0]
        flags = [flag for flag in ("reordered", "coerced", "rescaled") if run[f"is_{flag}"]]
        status = ", ".join(filter(None, [run["parse_status"], run["unusable_reason"], *flags]))
        which = f"persona {run['persona_id']}" if run["persona_id"] else f"run {run['run_index']}"
        yield f"{model['model_name']}, {which} ({status})"
        stated = zip(run["levels"] or (), run["quantiles"] or (), strict=True)
        numbers = {"point": run["point"]} | {level_key(round(p * WHOLE)): x for p, x in stated}
        numbers |= {row["option"] or "probability": row["probability"] for row in options}
        listed = "  ".join(f"{key} {x:.10g}" for key, x in numbers.items() if x is not None)
        yield f"  {listed or 'not counted'}"
        for number, turn in enumerate(run["earlier_turns"] or (), start=1):
            yield from (
                f"  turn {number} | {line}" for line in (turn["response_text"] or "").splitlines()
            )
        if run["origin"] != "table":  # whose text is only the importer's copy of the numbers
            yield from (f"  | {line}" for line in (run["response_text"] or "").splitlines())
        yield ""
