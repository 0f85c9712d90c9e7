"""The page Survey: each model's answers as personas, beside those of the people."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.drawing.plots import Chart
from beliefs.report.findings.survey import as_gap, gap_anchor
from beliefs.report.pages.page import Page
from beliefs.report.tables import Cell, Column, Estimate, Part, Table, side_by_side
from beliefs.report.words import Row, counted, grouped_by, sentences

_MOST_QUESTIONS, _MOST_TRAIT_ROWS, _MOST_TRAIT_GAPS = 36, 60, 5
_MOST_BINS, _MOST_MODELS = 9, 4  # of a figure that fits a page
# A question is shown in the arm that the findings tell of, or without people in that of its page.
_SHOWN = """
    with shown as (
        select distinct on (quantity_id) quantity_id, arm from (
            select quantity_id, arm, 1 as choice from key_findings where page = 'survey'
            union all select quantity_id, arm, 2 from shown_arms
                semi join survey_gaps using (quantity_id, arm)
            union all select quantity_id, arm, 3 from survey_gaps
            union all select quantity_id, arm, 4 from shown_arms
        ) order by quantity_id, choice, arm
    ),
    gaps as (from survey_gaps semi join shown using (quantity_id, arm)),
    -- The people may have answered in another arm than the models, and are shown in that.
    samples as (
        select arm, model_id, quantity_id from any_cells semi join shown using (quantity_id, arm)
        union select benchmark_arm, benchmark_id, quantity_id from gaps
    )
"""
_QUERIES = {
    "answers": """
        select arm, model_id, quantity_id, model_name as name, is_benchmark,
            list(point) as points, list(chances) as chances,
            bool_or(len(levels) > 1 or list_max(chances) not in (0, 1)) as is_uncertain
        from any_runs semi join samples using (arm, model_id, quantity_id)
        join panel_models using (model_id)
        where is_usable and persona_id is not null
        group by all order by is_benchmark desc, min(model_order), arm""",
    "gaps": "from gaps order by benchmark_id, model_order",
    "means": """
        from trait_means semi join samples using (arm, model_id, quantity_id)
        order by option, trait, value_order, not is_benchmark, model_order""",
    "trait_gaps": """
        from trait_gaps semi join shown using (quantity_id, arm) where p_holm is not null
        order by not is_clear, p_value, model_order, option, trait, value_order""",
}


def survey(catalog: Catalog) -> Iterator[Page]:
    if not catalog.n_personas:
        return
    found = {name: catalog.grouped(_SHOWN + sql, "quantity_id") for name, sql in _QUERIES.items()}
    told = [as_gap(row) for row in catalog.rows("from key_findings where page = 'survey'")]
    asked = [key for key in catalog.quantities if key in found["answers"]]
    named = {row["quantity_id"] for row in told}
    shown = [key for n, key in enumerate(asked) if n < _MOST_QUESTIONS or key in named]
    questions = [
        _question(catalog, key, {name: rows.get(key, []) for name, rows in found.items()}, told)
        for key in shown
    ]
    charts = _figures(catalog, [row for key in shown for row in found["answers"][key]])
    values = {
        "charts": charts,
        "questions": questions,
        "n_questions": len(asked),
        "has_people": bool(found["gaps"]),
    }
    figures = [*charts, *(each["chart"] for each in questions if each["chart"])]
    yield Page("survey.html", "survey", "Survey", values, figures)


def _question(catalog: Catalog, key: str, found: Row, told: list[Row]) -> Row:
    quantity, gaps = catalog.quantities[key], found["gaps"]
    anchors = set(map(gap_anchor, told))
    trait_gaps = sorted(found["trait_gaps"], key=lambda row: gap_anchor(row) not in anchors)
    drawn = [row for row in trait_gaps[:1] if gap_anchor(row) in anchors]
    means = side_by_side(found["means"], ["option", "trait", "trait_value"], "model_id")
    headings: dict[str, Column] = {"Trait": "trait", "Value": "trait_value", "Option": "option"}
    for row in found["answers"]:
        headings[row["name"]] = Part(row["model_id"], Estimate("mean"))
    return {
        "quantity": quantity,
        "arm": found["answers"][-1]["arm"],
        "people_arms": {row["benchmark_arm"] for row in gaps if row["benchmark_arm"] != row["arm"]},
        "gaps": _gaps(catalog, gaps),
        "trait_gaps": _trait_gaps(catalog, trait_gaps[:_MOST_TRAIT_GAPS]),
        "n_trait_gaps": len(trait_gaps),
        "n_clear": sum(row["is_clear"] for row in trait_gaps),
        "means": catalog.mart("trait_means").table(means[:_MOST_TRAIT_ROWS], headings),
        "n_means": len(means),
        "chart": _trait_chart(catalog, found["means"], drawn[0]) if drawn else None,
    }


def _names(catalog: Catalog, rows: list[Row]) -> dict[str, Column]:
    are_several = len({row["benchmark_id"] for row in rows}) > 1
    return {
        "Model": catalog.replies_of,
        "Against": lambda row: catalog.models[row["benchmark_id"]]["name"] if are_several else None,
    }


def _in_points(rows: list[Row], *columns: str) -> dict[str, str]:
    """Give the unit of gaps between shares, which the marts state as that of the shares."""
    return dict.fromkeys(columns, "change of share") if rows and rows[0]["unit"] == "share" else {}


def _gaps(catalog: Catalog, rows: list[Row]) -> Table:
    mart = catalog.mart("survey_gaps", **_in_points(rows, "gap", "variety_gap"))

    def above(column: str, label: str, other: str) -> Column:
        def cell(row: Row) -> Cell | None:
            found = mart.cell(row, column)
            return found and replace(found, below=[f"{label} {mart.text(row, other)}"])

        return cell

    headings = _names(catalog, rows) | {
        "Option": "option",
        "Personas": above("n_personas", "people", "n_people"),
        "Mean": above("mean", "people", "benchmark_mean"),
        "Gap in level": Estimate("gap", "p_holm"),
        "Variety": above("variety", "people", "benchmark_variety"),
        "Gap in variety": Estimate("variety_gap", "variety_p_holm", "is_variety_clear"),
        "Distance": above("distance", "by chance", "chance_distance"),
        "Correlation": "correlation",
        "Equal picks": "equal_pick_share",
        "Remark": "no_interval_reason",
    }
    return mart.table(rows, headings, gap_anchor)


def _trait_gaps(catalog: Catalog, rows: list[Row]) -> Table:
    headings = _names(catalog, rows) | {
        "Trait": lambda row: (
            f"{row['trait']} {row['trait_value']} against {row['reference_value']}"
        ),
        "Option": "option",
        "Personas": "n_personas",
        "Difference": "difference",
        "People's difference": "benchmark_difference",
        "Gap": Estimate("gap", "p_holm"),
    }
    in_points = _in_points(rows, "difference", "benchmark_difference", "gap")
    return catalog.mart("trait_gaps", **in_points).table(rows, headings, gap_anchor)


def _trait_chart(catalog: Catalog, means: list[Row], gap: Row) -> Chart:
    """Draw the trait of the finding, for its model and its people."""
    quantity, both = catalog.quantities[gap["quantity_id"]], (gap["model_id"], gap["benchmark_id"])
    rows = [
        row | {"name": f"{row['trait_value']}: {name}", "group": name}
        for row in means
        if (row["trait"], row["option"]) == (gap["trait"], gap["option"])
        and row["model_id"] in both
        for name in [catalog.models[row["model_id"]]["name"]]
    ]
    what = f"share of “{gap['option']}”" if gap["option"] else "mean answer"
    n_personas = sum(row["n_personas"] for row in rows if row["model_id"] == gap["model_id"])
    caption = (
        f"{quantity['name']}: the {what} for each value of {gap['trait']}, for the people and for "
        f"1 model as {counted(n_personas, 'persona')}{catalog.arms.scope(gap['arm'])}. This is an "
        "association, not an effect of the trait."
    )
    axis = Axis.in_unit(what.capitalize(), quantity["measure"], has_neutral=False)
    return plots.estimates("survey-traits", caption, rows, "mean", axis)


def _figures(catalog: Catalog, samples: list[Row]) -> list[Chart]:
    """Split the questions and the models among figures, each of which has the people."""
    questions = [
        _shares(catalog.quantities[key], rows)
        for key, rows in grouped_by(samples, "quantity_id").items()
    ]
    # Three panels fit side by side only if their answers have short names.
    n_columns = 3 if all(len(bar["answer"]) <= 14 for bars in questions for bar in bars) else 2
    is_short = all(len(grouped_by(bars, "answer")) <= _MOST_BINS for bars in questions)
    n_panels = n_columns * (4 if is_short else 1)
    models = list(dict.fromkeys(row["model_id"] for row in samples if not row["is_benchmark"]))
    charts: list[Chart] = []
    for first in range(0, len(questions), n_panels):
        for start in range(0, len(models) or 1, _MOST_MODELS):
            bars = [
                bar
                for bars in questions[first : first + n_panels]
                for bar in bars
                if bar["is_benchmark"] or bar["model_id"] in models[start : start + _MOST_MODELS]
            ]
            name = f"survey-{len(charts) + 1}" if charts else "survey"
            if bars:
                charts.append(plots.distributions(name, _caption(catalog, bars), bars))
    return charts


def _caption(catalog: Catalog, bars: list[Row]) -> str:
    ours = [bar for bar in bars if not bar["is_benchmark"]] or bars
    has_people = any(bar["is_benchmark"] for bar in bars)
    counts, arms = {bar["n_personas"] for bar in ours}, grouped_by(ours, "arm")
    return sentences(
        f"The share of the personas that gave each answer, for "
        f"{counted(len(grouped_by(ours, 'model_id')), 'model')} as "
        f"{'up to ' if len(counts) > 1 else ''}{counted(max(counts), 'persona')} on "
        f"{counted(len(grouped_by(bars, 'quantity_id')), 'question')}"
        f"{catalog.arms.scope(*arms) if len(arms) == 1 else ''}.",
        "Grey bars are the people's answers." if has_people else None,
        "An answer with an interval counts by its best guess, and one with chances by those."
        if any(bar["is_uncertain"] for bar in bars)
        else None,
        "A range includes its lower end." if any(" to " in bar["answer"] for bar in bars) else None,
    )


def _shares(quantity: Row, samples: list[Row]) -> list[Row]:
    """Return each sample's share of each answer. That of chances is their mean."""
    if samples[0]["chances"][0]:
        answers = quantity["options"] or ["yes", "no"]
        means = [np.mean(sample["chances"], axis=0) for sample in samples]
        shares = [mean if quantity["options"] else [mean[0], 1 - mean[0]] for mean in means]
    else:
        answers, edges = _bins(quantity, np.concatenate([each["points"] for each in samples]))
        counts = [np.histogram(each["points"], [-np.inf, *edges, np.inf])[0] for each in samples]
        shares = [each / each.sum() for each in counts]
    title = Axis.of(quantity, quantity["name"]).title
    return [
        {key: sample[key] for key in ("arm", "model_id", "quantity_id", "name", "is_benchmark")}
        | {"question": title, "answer": answer, "share": float(share)}
        | {"n_personas": len(sample["points"]), "is_uncertain": sample["is_uncertain"]}
        for sample, own in zip(samples, shares, strict=True)
        for answer, share in zip(answers, own, strict=True)
    ]


def _bins(quantity: Row, points: np.ndarray) -> tuple[list[str], list[float]]:
    """Name the ranges of a number, and give the edges between them. A few values stand alone."""
    write, values = quantity["measure"].in_full, np.unique(points).tolist()
    if len(values) <= _MOST_BINS:
        return list(map(write, values)), values[1:]
    axis = Axis.of(quantity, "")
    low, high = (axis.place(x) or 0 for x in np.quantile(points, [0.01, 0.99]).tolist())
    edges = [edge for edge in axis.ticks(low, high) if edge > values[0]] or values[1:2]
    names = list(map(write, edges))
    ranges = [f"{a} to {b}" for a, b in itertools.pairwise(names)]
    return [f"under {names[0]}", *ranges, f"{names[-1]} or more"], edges
