"""The pages that compare models, ways of asking and rounds. Each needs its data to appear."""

import itertools
from collections.abc import Iterator

from beliefs.report import plots
from beliefs.report.axes import Axis
from beliefs.report.catalog import Catalog
from beliefs.report.page import Cell, Page, Row, count, interval, number, p_value, percent
from beliefs.report.quantity_pages import round_points
from udfs.scales import Scale

_N_PATHS = 4
_OUTCOMES = {
    "position": (Axis("Shift of the answers, in widths"), 0),
    "spread": (Axis("Ratio of interval widths", frame=Scale("log")), 1),
    "error": (Axis("Ratio of errors (lower is better)", frame=Scale("log")), 1),
    "coverage": (Axis("Change in the share of intervals that held the truth"), 0),
}
_SOURCES = {
    "model": "Which model",
    "arm": "How it was asked",
    "interaction": "The two together",
    "runs": "Chance between runs",
}


def _ends(row: Row, column: str) -> Row:
    return {"center": row[column], "low": row[f"{column}_low"], "high": row[f"{column}_high"]}


def top_rates(catalog: Catalog) -> Iterator[Page]:
    rates = catalog.rows("from paper_top_rate order by top_rate_p50 desc, model_order")
    write = "{:.1%}".format
    table = [
        {
            "Model": Cell(rate["model_name"], href=catalog.runs_path(rate)),
            "Top rate": number(rate["top_rate_p50"], write),
            "90% interval": interval(rate["top_rate_p05"], rate["top_rate_p95"], write),
            "Median ETI": number(rate["eti_p50"], "{:.3f}".format),
            "ETI's 5% quantile": number(rate["eti_p05"], "{:.3f}".format),
            "Revenue-maximising rate": number(rate["revenue_max_rate"], write),
        }
        for rate in rates
    ]
    rows = [
        {"name": rate["model_name"], "href": catalog.runs_path(rate)}
        | {
            "center": rate["top_rate_p50"],
            "low": rate["top_rate_p05"],
            "high": rate["top_rate_p95"],
        }
        for rate in rates
    ]
    if rates:
        key = ["The rate at each model's median ETI, with its 90% interval."]
        charts = {"rates": plots.intervals(rows, Axis("Top marginal tax rate", write), key)}
        entries = [e for e in catalog.tables.values() if e["mart"] == "paper_top_rate"]
        values = {"rows": table, "rates": rates, "entries": entries}
        yield Page(
            "top-rates.html", "top_rates", "Top rates", values, charts, {"rates": "top-rates"}
        )


def skill(catalog: Catalog) -> Iterator[Page]:
    scores = catalog.rows(
        """from skill left join (
            select model_id, n_questions as n_weighed, global_weight from expert_weights
            where is_headline
        ) using (model_id)
        where is_last_round order by field_id, relative_skill, respondent_name"""
    )
    if not scores:
        return
    for row in scores:
        row |= {"name": row["respondent_name"]}
        row["href"] = catalog.models.get(row["model_id"], {}).get("path")
    promised = sorted({round(row["stated_coverage"] or 0, 2) for row in scores} - {0})
    pooled = "from calibration_scores where is_pooled and is_last_round"
    charts = {
        "skill": plots.intervals(
            [row | _ends(row, "relative_skill") for row in scores],
            Axis("Relative error (lower is better)", frame=Scale("log")),
            ["Error as a multiple of the usual one, with its 95% interval."],
            marks=plots.reference(1),
        ),
        "coverage": plots.intervals(
            [row | _ends(row, "coverage") for row in scores],
            Axis("Intervals that held the truth", percent),
            ["The dashed line is what the intervals promise. Bars are 95% intervals."],
            marks=[mark for share in promised for mark in plots.reference(share)],
        ),
        "histogram": plots.chart(
            "histogram", {"points": catalog.rows(f"select pit {pooled} order by pit")}, []
        ),
    }
    [overall] = catalog.rows(
        f"select avg(is_covered_90::int) as coverage, count(is_covered_90) as n {pooled}"
    )
    values = {"rows": [_skill_row(row) for row in scores], "overall": overall}
    values["round"] = scores[0]["round"]
    figures = {name: f"calibration-{name}" for name in charts}
    yield Page("calibration.html", "skill", "Skill", values, charts, figures)


def _skill_row(row: Row) -> Row:
    return {
        "Respondent": Cell(row["name"], href=row["href"]),
        "Questions": number(row["n_questions"], count),
        "Relative error": number(row["relative_skill"]),
        "Its 95% interval": interval(row["relative_skill_low"], row["relative_skill_high"]),
        "Promised coverage": number(row["stated_coverage"], percent),
        "Coverage": number(row["coverage"], percent),
        "Cooke's weight": number(row["global_weight"], percent),
        "Questions behind the weight": number(row["n_weighed"], count),
        "Remark": row["remark"],
    }


def effects(catalog: Catalog) -> Iterator[Page]:
    values, charts = _forests(catalog, "factor != 'round'")
    shares = catalog.rows("from variance_shares where share is not null order by source_order")
    for outcome in _OUTCOMES:
        rows = [
            {"name": _SOURCES[row["source"]]}
            | {end: x if x is None else min(max(x, 0), 1) for end, x in _ends(row, "share").items()}
            for row in shares
            if row["outcome"] == outcome and row["source"] in _SOURCES
        ]
        if rows:
            axis = Axis(f"Share of the variance in {outcome}", percent)
            key = ["Shares, with 95% intervals."]
            charts[f"shares-{outcome}"] = plots.intervals(rows, axis, key, marks=plots.reference(0))
    values["stated"] = [row for row in shares if row["source"] == "stated"]
    values["scope"] = shares[0] if shares else None
    if values["levels"]:
        figures = {outcome: f"effects-{outcome}" for outcome in _OUTCOMES if outcome in charts}
        yield Page("effects.html", "effects", "Effects", values, charts, figures)


def rounds(catalog: Catalog) -> Iterator[Page]:
    values, charts = _forests(catalog, "factor = 'round'")
    names, points = round_points(catalog)
    moved = catalog.rows(
        """select quantity_id from arm_contrasts join arm_factors using (arm)
        where factor = 'round' and base_arm = 'main'
        group by quantity_id order by avg(abs(position_shift)) desc, quantity_id limit ?""",
        _N_PATHS,
    )
    values["moved"] = [catalog.quantities[row["quantity_id"]] for row in moved]
    for place, quantity in enumerate(values["moved"]):
        charts[f"path-{place}"] = plots.paths(points[quantity["id"]], names, Axis.of(quantity))
    if values["levels"]:
        yield Page("rounds.html", "rounds", "Rounds", values, charts)


def _forests(catalog: Catalog, condition: str) -> tuple[Row, dict[str, Row]]:
    """Draw each outcome for all levels together, and then each level model by model."""
    rows = catalog.rows(
        f"from effects where {condition} "
        "order by factor = 'arm', factor, level_order, level, model_order, is_accuracy, outcome"
    )
    levels: list[Row] = []
    charts: dict[str, Row] = {}
    for (factor, level, reference), group in itertools.groupby(
        rows, lambda row: (row["factor"], row["level"], row["reference_level"])
    ):
        title, part = f"{factor}: {level} against {reference}", list(group)
        for row in part:
            model = catalog.models.get(row["model_id"], {"name": "All models", "path": None})
            row |= {"title": title, "name": model["name"], "href": model["path"]}
        charts |= _forest(part, f"-{len(levels)}")
        about = catalog.arms.get(level, {}).get("about") if factor == "arm" else None
        levels.append({"title": title, "about": about, "rows": list(map(_effect_row, part))})
    overall = [row | {"name": row["title"]} for row in rows if row["model_id"] is None]
    values = {"levels": levels, "rows": list(map(_effect_row, overall))}
    return values, charts | _forest(overall, "")


def _forest(rows: list[Row], suffix: str) -> dict[str, Row]:
    key = ["Effects, with 95% intervals. The dashed line is no effect."]
    rows = [row for row in rows if row["effect"] is not None]
    if any(row["effect_low"] is None for row in rows):
        key.append("A dot alone has no interval, and the table says why.")
    return {
        outcome + suffix: plots.intervals(drawn, axis, key, marks=plots.reference(nothing))
        for outcome, (axis, nothing) in _OUTCOMES.items()
        if (drawn := [row | _ends(row, "effect") for row in rows if row["outcome"] == outcome])
    }


def _effect_row(row: Row) -> Row:
    write = "{:.3f}".format
    return {
        "Of": Cell(row["name"], href=row["href"]),
        "Outcome": row["outcome"],
        "Models": number(row["n_models"], count),
        "Quantities": number(row["n_quantities"], count),
        "Effect": number(row["effect"], write),
        "95% interval": interval(row["effect_low"], row["effect_high"], write),
        "Adjusted p-value": number(row["p_holm"], p_value),
        "Movement's adjusted p-value": number(row["movement_p_holm"], p_value),
        "The model that answered changed": row["served_model_change"],
        "Remark": row["remark"],
    }
