"""The pages of quantities, of models, and of the runs behind each cell."""

import itertools
from collections.abc import Iterator

from beliefs.report.catalog import RUNS_PER_PAGE, Catalog, Page, Row, chart

_MOST_PLOTTED_RUNS = 3000
_N_FIGURES = 3
_FILTERS = {"organization": "Lab", "country": "Country", "wave": "Wave", "frontier": "Frontier"}
_METHODS = {
    "pooled": ("center", "pooled_p05", "pooled_p25", "pooled_p75", "pooled_p95"),
    "reml": ("reml_center", "reml_predictive_p05", "", "", "reml_predictive_p95"),
    "bayes": ("bayes_center", "bayes_predictive_p05", "", "", "bayes_predictive_p95"),
}


def quantity_pages(catalog: Catalog) -> Iterator[Page]:
    by_quantity = {
        name: catalog.grouped(query, "quantity_id")
        for name, query in {
            "cells": "from cells where arm = getvariable('lead_arm') order by center, model_id",
            "pool": "from panel_beliefs",
            "literature": "from literature_comparison order by row_order",
            "contrasts": "from arm_contrasts order by arm, model_name",
            "issues": "from data_issues where run_index is null order by all",
            "works": """
                select quantity_id, first_author, year, count(*) as n_models,
                    sum(n_citing_runs) as n
                from works_cited group by quantity_id, first_author, year
                qualify row_number() over (
                    partition by quantity_id order by n desc, first_author, year
                ) <= 10
                order by n desc, first_author, year""",
            "prompts": """
                select quantity_id, prompt_text, count(distinct model_id) as n_models,
                    list(distinct arm order by arm) as arms
                from runs join prompts using (prompt_hash) group by all
                order by getvariable('lead_arm') not in arms, n_models desc, prompt_text""",
            "unpooled": """
                select distinct arm, model_id, quantity_id from runs
                anti join cells using (arm, model_id, quantity_id) order by all""",
        }.items()
    }
    featured = catalog.rows(
        "select quantity_id from set_disagreements "
        "join staging.stg_registry__quantities using (quantity_id) "
        "where is_headline order by review_lower is null, mean_width_90 desc, quantity_id "
        f"limit {_N_FIGURES}"
    )
    for key, quantity in catalog.quantities.items():
        values = {name: groups.get(key, []) for name, groups in by_quantity.items()}
        unit = quantity["unit"] or "value"
        charts = {}
        n_plotted = max(_MOST_PLOTTED_RUNS // max(len(values["cells"]), 1), 1)
        if values["cells"]:
            charts["strip"] = _strip(catalog, quantity, values, n_plotted) | {
                "parameters": {"unit": unit}
            }
        for pool in values["pool"]:
            points = [{"level": n / 100, "value": x} for n, x in enumerate(pool["percentiles"], 1)]
            charts["cdf"] = chart("cdf", {"points": points[4:95]}, unit=unit)
        rows = charts["strip"]["datasets"]["cells"] if charts else []
        options = {name: sorted({row[name] for row in rows} - {None}) for name in _FILTERS}
        filters = [
            (name, _FILTERS[name], found) for name, found in options.items() if len(found) > 1
        ]
        extras = {"quantity": quantity, "filters": filters, "n_plotted": n_plotted}
        figures = (
            {"strip": f"quantity-{quantity['slug']}"} if {"quantity_id": key} in featured else {}
        )
        yield Page(quantity["path"], "quantity", quantity["name"], values | extras, charts, figures)


def _strip(catalog: Catalog, quantity: Row, values: dict[str, list[Row]], n_plotted: int) -> Row:
    cells = []
    for cell, (method, columns) in itertools.product(values["cells"], _METHODS.items()):
        model = catalog.models[cell["model_id"]]
        numbers = zip(("center", "p05", "p25", "p75", "p95"), map(cell.get, columns), strict=True)
        traits = {name: model.get(name) for name in _FILTERS} | {
            "frontier": "yes" if model["is_frontier"] else "no"
        }
        names = {"label": model["label"], "name": model["name"], "href": catalog.cell_path(cell)}
        if cell[columns[0]] is not None:
            cells.append({"method": method} | names | dict(numbers) | traits)
    runs = [
        {
            "label": catalog.models[run["model_id"]]["label"],
            "name": f"Run {run['run_index']}",
            "point": run["point"],
            "href": catalog.cell_path(run, run["place"] // RUNS_PER_PAGE)
            + f"#run-{run['run_index']}",
        }
        for run in catalog.rows(
            """select model_id, quantity_id, run_index, point,
                row_number() over (partition by model_id order by run_index) - 1 as place
            from runs where arm = getvariable('lead_arm') and quantity_id = ?
            qualify is_usable and place < ? order by all""",
            quantity["id"],
            n_plotted,
        )
    ]
    marks = [
        {"name": f"{row['work']}, {row['estimate_kind']}", "value": row["estimate"]}
        for row in values["literature"]
        if row["estimate"] is not None
    ]
    if quantity["true_value"] is not None:
        marks.append({"name": "True value", "value": quantity["true_value"]})
    band = [{"low": quantity["review_lower"], "high": quantity["review_upper"]}]
    band = band * (quantity["review_lower"] is not None)
    return chart("strip", {"cells": cells, "runs": runs, "marks": marks, "band": band})


def model_pages(catalog: Catalog) -> Iterator[Page]:
    by_model = {
        name: catalog.grouped(query, "model_id")
        for name, query in {
            "cells": """
                from cells join cell_standings using (model_id, quantity_id)
                join staging.stg_registry__quantities using (quantity_id)
                where arm = getvariable('lead_arm') order by quantity_order""",
            "harness": "from paper_harness_disclosure",
            "failures": "from failures order by n_attempts desc, arm, failure_class",
            "costs": "from costs order by arm != getvariable('lead_arm'), arm",
            "calibration": "from calibration",
        }.items()
    }
    for key, model in catalog.models.items():
        values = {name: groups.get(key, []) for name, groups in by_model.items()}
        rows = [
            {
                "label": catalog.quantities[cell["quantity_id"]]["label"],
                "name": cell["quantity_name"],
                "value": cell["offset_to_width"],
                "href": catalog.cell_path(cell),
            }
            for cell in values["cells"]
        ]
        unit = "Offset, in mean 90% widths"
        shifts = chart(
            "shifts",
            {"cells": rows},
            order=[row["label"] for row in rows],
            unit=unit,
            labelLimit=330,
        )
        is_compared = any(
            cell["n_models"] > 1 and cell["offset_to_width"] is not None for cell in values["cells"]
        )
        extras = {"model": model, "predecessor": catalog.models.get(model["predecessor_id"])}
        yield Page(
            model["path"],
            "model",
            model["name"],
            values | extras,
            {"shifts": shifts} if is_compared else {},
        )


def run_pages(catalog: Catalog) -> Iterator[Page]:
    cells = {
        (row["arm"], row["model_id"], row["quantity_id"]): row for row in catalog.rows("from cells")
    }
    for key, group in itertools.groupby(
        catalog.stream("from runs order by arm, model_id, quantity_id, run_index"),
        lambda run: (run["arm"], run["model_id"], run["quantity_id"]),
    ):
        runs = list(group)
        model, quantity = catalog.models[key[1]], catalog.quantities[key[2]]
        starts = range(0, len(runs), RUNS_PER_PAGE)
        paths = [catalog.cell_path(runs[0], page) for page in range(len(starts))]
        values = {
            "arm": key[0],
            "model": model,
            "quantity": quantity,
            "cell": cells.get(key),
            "paths": paths,
        }
        for path, start in zip(paths, starts, strict=True):
            shown = {"runs": runs[start : start + RUNS_PER_PAGE]}
            yield Page(path, "runs", f"{model['name']} on {quantity['name']}", values | shown)
