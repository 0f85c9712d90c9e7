"""The replies behind each cell, beside the numbers that were read from them."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import CHANCE_RUNS, RUNS_PER_PAGE, Catalog
from beliefs.report.columns import POOLED
from beliefs.report.page import Page, Row, written
from warehouse.exporting.notation import Notation

_MISRECORDED = """
    select arm, model_id, quantity_id, run_index, is_misrecorded, recorded_point, recorded_quantiles
    from paper_runs where is_misrecorded
"""


def stated_numbers(run: Row, quantity: Row) -> list[tuple[str, str, str | None]]:
    """Return each level's name, its number, and another if it was recorded or written otherwise."""
    if quantity["kind"] == "event":
        chances = zip(quantity["options"] or ["Probability"], run["chances"], strict=False)
        percent = Notation(3 if run["is_rescaled"] else 12)
        return [(name, f"{percent(100 * p)}%", None) for name, p in chances if p is not None]
    write, levels = replace(quantity["write"], digits=12), run["levels"] or []
    names = ["Point"] if levels == [0.5] else [f"{100 * level:g}%" for level in levels]
    used = list(run["quantiles"] or [])
    others = run["written_quantiles"] if run["is_reordered"] and used else []
    if run.get("is_misrecorded"):
        others = run["recorded_quantiles"]
    if len(others) != len(used):
        others = [None] * len(used)
    if run["is_usable"] and (run.get("is_misrecorded") or 0.5 not in levels):
        names, used = (
            [*names, "Best guess" if 0.5 in levels else "Middle, not stated"],
            [*used, run["point"]],
        )
        others = [*others, run.get("recorded_point")]
    return [
        (name, written(value, write), None if other is None else written(other, write))
        for name, value, other in zip(names, used, others, strict=True)
    ]


def run_pages(catalog: Catalog) -> Iterator[Page]:
    cells = {
        (row["arm"], row["model_id"], row["quantity_id"]): row
        for row in catalog.rows(
            "select arm, model_id, quantity_id, center, pooled_p05, pooled_p95 from cells "
            "union all by name select arm, model_id, quantity_id, probability from event_cells "
            "where option is null"
        )
    }
    order = "order by arm, model_id, quantity_id, run_index"
    numbers = "select * exclude (belief, knots, asked_at) from runs"
    if catalog.paper:
        numbers += f" left join ({_MISRECORDED}) using (arm, model_id, quantity_id, run_index)"
    stream = itertools.chain(
        catalog.stream(f"{numbers} {order}"),
        catalog.stream(f"select * exclude (asked_at) from {CHANCE_RUNS} {order}"),
    )
    for key, group in itertools.groupby(
        stream, lambda run: (run["arm"], run["model_id"], run["quantity_id"])
    ):
        model, quantity = catalog.models[key[1]], catalog.quantities[key[2]]
        runs = [run | {"numbers": stated_numbers(run, quantity)} for run in group]
        parts = {
            str(catalog.runs_path(part[0], part[0]["run_index"])).partition("#")[0]: part
            for part in (runs[n : n + RUNS_PER_PAGE] for n in range(0, len(runs), RUNS_PER_PAGE))
        }
        values = {
            "model": model,
            "quantity": quantity,
            "summary": _summary(catalog, cells[key]) if key in cells else {},
            "paths": list(parts),
        }
        for path, part in parts.items():
            title = f"{model['name']} on {quantity['name']}"
            yield Page(path, "runs", title, values | {"runs": part})


def _summary(catalog: Catalog, cell: Row) -> Row:
    if cell["probability"] is not None:
        return catalog.columns("event_cells").cells(cell, {"Mean probability": "probability"})
    return catalog.columns("cells").cells(cell, POOLED, catalog.as_recorded(cell))
