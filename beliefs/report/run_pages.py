"""The replies behind each cell, beside the numbers that were read from them."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import RUNS_PER_PAGE, Catalog
from beliefs.report.page import Page, Row, written


def stated_numbers(run: Row, quantity: Row) -> list[tuple[str, str, str | None]]:
    """Return each level's name, the number that is used, and the reply's own if the run differs."""
    write, levels = replace(quantity["write"], digits=12), run["levels"] or []
    in_text = run["written_quantiles"] or []
    if not (run["is_misrecorded"] or run["is_reordered"]) or len(in_text) != len(levels):
        in_text = []
    rows = [
        (f"{100 * level:g}%", written(value, write), None if own is None else written(own, write))
        for level, value, own in itertools.zip_longest(levels, run["quantiles"] or [], in_text)
    ]
    if run["point"] is not None and (run["point"] != run["p50"] or not rows):
        rows.append(("Best guess", written(run["point"], write), None))
    return rows


def run_pages(catalog: Catalog) -> Iterator[Page]:
    cells = {
        (row["arm"], row["model_id"], row["quantity_id"]): row
        for row in catalog.rows(
            "select arm, model_id, quantity_id, center, pooled_p05, pooled_p95 from cells"
        )
    }
    stream = catalog.stream(
        "select * exclude (belief, knots, asked_at) from runs "
        "order by arm, model_id, quantity_id, run_index"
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
            "cell": cells.get(key),
            "paths": list(parts),
        }
        for path, part in parts.items():
            title = f"{model['name']} on {quantity['name']}"
            yield Page(path, "runs", title, values | {"runs": part})
