"""The list of quantities, and the list of the top tax rates that one of them implies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import READINGS, Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.findings.beliefs import LITERATURE_ANCHOR, quantity_anchor
from beliefs.report.pages.page import Page
from beliefs.report.tables import Cell, Column, Table
from beliefs.report.words import Row, grouped_by
from warehouse.exporting.units import UNITS

# Of a question with options, this has the likeliest.
POOLS = """
    from any_pools qualify row_number() over (
        partition by quantity_id order by round(estimate, 12) desc, option
    ) = 1
"""
_INSIDE = """
    select quantity_id, any_value(review_lower) as review_lower,
        any_value(review_upper) as review_upper, sum(n_models_in_range)::bigint as n_inside,
        sum(n_models)::bigint as n_centers, n_inside / n_centers as share
    from review_ranges group by rollup (quantity_id) having n_centers > 0
    order by quantity_id is null, min(quantity_name)
"""


def quantities(catalog: Catalog) -> Page:
    pools = {row["quantity_id"]: row for row in catalog.rows(POOLS)}
    n_changed = Counter((arm, key) for arm, _, key in catalog.changes)
    rows = [
        quantity
        | pools.get(key, {})
        | {"scored_as": quantity["kind"].scored_as}
        | {"n_changed": n_changed.get((quantity["arm"], key))}
        for key, quantity in catalog.quantities.items()
    ]
    tables = {
        scored_as: _list(catalog, same) for scored_as, same in grouped_by(rows, "scored_as").items()
    }
    title = "Quantities"
    if catalog.scored_kinds == {"event"}:
        title = f"{catalog.asked('event').capitalize()}s"
    arms = {row["arm"] for row in rows}
    values = {"tables": tables, "literature": _literature(catalog), "arms": arms}
    return Page("quantities.html", "quantities", title, values)


def _list(catalog: Catalog, rows: list[Row]) -> Table:
    kind, are_mixed = rows[0]["kind"], len({row["arm"] for row in catalog.quantities.values()}) > 1
    headings: dict[str, Column] = {
        catalog.asked(kind.scored_as).capitalize(): named,
        "Likeliest": "option",
        kind.pool: "estimate",
        "90% interval": ("estimate_low", "estimate_high"),
        f"Lowest to highest {catalog.noun}": ("lowest_center", "highest_center"),
        "Disagreement": "spread_to_width",
        f"{catalog.noun.capitalize()}s": "n_models",
        kind.truth: "truth",
        "Sets": lambda row: ", ".join(name for name in row["set_ids"] if name != "all"),
        "Asked in": lambda row: catalog.arms.name(row["arm"]) if are_mixed else None,
        "Models that differ as recorded": "n_changed",
    }
    for name in dict.fromkeys(name for row in rows for name in row["labels"]):
        headings.setdefault(name.capitalize(), lambda row, name=name: row["labels"].get(name))  # type: ignore[misc]
    return catalog.mart("set_disagreements").table(rows, headings, quantity_anchor)


def named(quantity: Row) -> Cell:
    """Lead to a question's page, with its unit beneath its name."""
    link: Cell = quantity["link"]
    return replace(link, below=[quantity["unit"]] if quantity["unit"] else [])


def _literature(catalog: Catalog) -> Table:
    headings: dict[str, Column] = {
        "Quantity": lambda row: (
            named(catalog.quantities[row["quantity_id"]]) if row["quantity_id"] else "All of these"
        ),
        "Review range": lambda row: (
            row["quantity_id"] and mart.cell(row, ("review_lower", "review_upper"))
        ),
        "Centers": "n_centers",
        "Inside the range": "n_inside",
        "Share": "share",
    }
    mart = catalog.mart("panel_quantities", share="share")
    return mart.table(
        catalog.rows(_INSIDE),
        headings,
        anchor=lambda row: None if row["quantity_id"] else LITERATURE_ANCHOR,
        has_total=True,
    )


def top_rates(catalog: Catalog) -> Iterator[Page]:
    rates = catalog.paper_rows(
        """select rates.*, paper_arm as arm, model_name as name, top_rate_p50 as center,
            top_rate_p05 as low, top_rate_p95 as high
        from paper_top_rate as rates, paper_study order by top_rate_p50 desc, model_order"""
    )
    if not rates:
        return
    headings: dict[str, Column] = {
        "Model": catalog.replies_of,
        "Top rate": "top_rate_p50",
        "90% interval": ("top_rate_p05", "top_rate_p95"),
        "Median ETI": "eti_p50",
        "ETI's 5% quantile": "eti_p05",
        "Revenue-maximising rate": "revenue_max_rate",
    }
    caption = (
        "The top marginal tax rate that each model's median elasticity of taxable income implies "
        f"in a stylised formula, for {catalog.some(len(rates))}"
        f"{catalog.arms.scope(rates[0]['arm'])}. Bars are the rates at the ends of the model's 90% "
        "interval. This follows the paper's method, with the numbers "
        f"{READINGS[catalog.paper['reading']]}."
    )
    rows = [rate | {"href": catalog.runs_path(rate)} for rate in rates]
    axis = Axis.in_unit("Top marginal tax rate", UNITS["share"])
    chart = plots.intervals("top-rates", caption, rows, axis)
    mart = catalog.mart("paper_top_rate", eti_p50="score", eti_p05="score")
    values = {
        "chart": chart,
        "table": mart.table(rates, headings),
        "rates": rates,
        "entries": [e for e in catalog.tables.values() if e["mart"] == "paper_top_rate"],
    }
    yield Page("top-rates.html", "top_rates", "Top rates", values, [chart])
