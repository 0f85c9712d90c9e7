"""The list of quantities, and the list of the top tax rates that one of them implies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import READINGS, Catalog
from beliefs.report.columns import Names
from beliefs.report.drawing import plots
from beliefs.report.page import Cell, Page, Row, anchor, number

_POOLS = """
    from panel_beliefs
    left join (select quantity_id, n_models_in_range from review_ranges) using (quantity_id)
    left join (
        select distinct quantity_id, lowest_center, highest_center, spread_to_width
        from set_disagreements where n_models > 1
    ) using (quantity_id)
"""


def quantities(catalog: Catalog) -> Page:
    pools = catalog.rows(_POOLS) + catalog.rows(
        "from event_beliefs where is_last_round order by round(probability, 12), option desc"
    )
    # A question with options keeps the row of its likeliest, which comes last.
    by_id = {row["quantity_id"]: row for row in pools}
    changed = Counter(key for arm, _, key in catalog.changes if arm == catalog.study["lead_arm"])
    tables: dict[str, list[Row]] = {"number": [], "event": []}
    for key, quantity in catalog.quantities.items():
        pool = by_id.get(key, {"quantity_id": key})
        is_earlier = quantity["arm"] != catalog.study["lead_arm"]
        describe = _event if quantity["kind"] == "event" else _number
        tables[quantity["kind"]].append(
            describe(catalog, quantity, pool)
            | {"_id": anchor("quantity", key)}
            | {"Last asked in": catalog.arms.round(quantity["arm"]) if is_earlier else None}
            | {"Models that differ as recorded": number(changed.get(key))}
            | {name.capitalize(): value for name, value in quantity["labels"].items()}
        )
    title = (
        f"{catalog.asked('event').capitalize()}s" if catalog.kinds == {"event"} else "Quantities"
    )
    return Page("quantities.html", "quantities", title, {"tables": tables})


def _number(catalog: Catalog, quantity: Row, pool: Row) -> Row:
    n_inside, gaps = pool.get("n_models_in_range"), catalog.columns("set_disagreements")
    pooled: dict[str, Names] = {
        "Median": "pooled_p50",
        "90% interval": ("pooled_p05", "pooled_p95"),
    }
    known: dict[str, Names] = {
        "True value": "true_value",
        "Review range": ("review_lower", "review_upper"),
    }
    gap, centers = (
        gaps.cell(pool, c) for c in ("spread_to_width", ("lowest_center", "highest_center"))
    )
    return (
        {
            "Quantity": replace(
                quantity["link"], below=[quantity["unit"]] if quantity["unit"] else []
            )
        }
        | catalog.columns("panel_beliefs").cells(pool, pooled)
        | {"Centers run from": centers, gaps.heading("Disagreement", pool, "spread_to_width"): gap}
        | catalog.columns("panel_quantities").cells(quantity, known)
        | {
            "Centers inside it": None
            if n_inside is None
            else Cell(f"{n_inside} of {pool['n_models']}", n_inside)
        }
        | {"Sets": ", ".join(name for name in quantity["set_ids"] if name != "all") or None}
    )


def _event(catalog: Catalog, quantity: Row, pool: Row) -> Row:
    titles: dict[str, Names] = {
        "Mean probability": "probability",
        "Lowest to highest": ("lowest_probability", "highest_probability"),
        f"{catalog.noun.capitalize()}s": "n_models",
    }
    cells = catalog.columns("event_beliefs").cells(pool, titles)
    return (
        {catalog.asked("event").capitalize(): quantity["link"], "Likeliest": pool.get("option")}
        | cells
        | {"Happened": happened(quantity)}
    )


def happened(event: Row) -> str | None:
    if event["true_value"] is None:
        return event["true_option"] or None
    return "yes" if event["true_value"] else "no"


def top_rates(catalog: Catalog) -> Iterator[Page]:
    rates = catalog.paper_rows(
        "select rates.*, paper_arm as arm from paper_top_rate as rates, paper_study "
        "order by top_rate_p50 desc, model_order"
    )
    if not rates:
        return
    columns = catalog.columns("paper_top_rate")
    table = [
        {"Model": Cell(rate["model_name"], href=catalog.runs_path(rate))}
        | columns.cells(
            rate, {"Top rate": "top_rate_p50", "90% interval": ("top_rate_p05", "top_rate_p95")}
        )
        | {"Median ETI": number(rate["eti_p50"], "{:.3f}".format)}
        | {"ETI's 5% quantile": number(rate["eti_p05"], "{:.3f}".format)}
        | columns.cells(rate, {"Revenue-maximising rate": "revenue_max_rate"})
        for rate in rates
    ]
    rows = [
        {
            "name": rate["model_name"],
            "href": catalog.runs_path(rate),
            "center": rate["top_rate_p50"],
        }
        | {"low": rate["top_rate_p05"], "high": rate["top_rate_p95"]}
        for rate in rates
    ]
    caption = (
        "The top marginal tax rate that each model's median elasticity of taxable income implies "
        f"in a stylised formula, for {catalog.some(len(rates))}"
        f"{catalog.arms.scope(catalog.paper['paper_arm'])}. Bars are the rates at the ends of the "
        "model's 90% interval. This follows the paper's method, with the numbers "
        f"{READINGS[catalog.paper['reading']]}."
    )
    axis = columns.axis("Top marginal tax rate", rates[0], "top_rate_p50")
    charts = {"rates": plots.intervals("top-rates", caption, rows, axis)}
    entries = [e for e in catalog.tables.values() if e["mart"] == "paper_top_rate"]
    values = {"rows": table, "rates": rates, "entries": entries}
    yield Page("top-rates.html", "top_rates", "Top rates", values, charts, ["rates"])
