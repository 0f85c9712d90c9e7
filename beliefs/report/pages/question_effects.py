"""The effects on each question alone, for the levels that have too few questions for an average."""

import itertools
from dataclasses import replace

from beliefs.report.arms import level_name
from beliefs.report.catalog import Catalog, grouped_by
from beliefs.report.columns import ends
from beliefs.report.drawing import plots
from beliefs.report.findings.effects import effect_anchor, outcome_of
from beliefs.report.page import Row, counted, sentences
from warehouse.exporting.units import OWN

_MOST_QUESTIONS = 24
# The questions that the findings name come first, so that each finding has its numbers here.
_ROWS = """
    from question_effects
    join (select quantity_id, quantity_order, options from panel_quantities) using (quantity_id)
    where has_few_families and effect is not null and (factor = 'round') = ($1 = 'rounds')
    order by
        quantity_id not in (
            select quantity_id from key_findings where page = $1 and quantity_id is not null
        ),
        quantity_order, factor = 'arm', factor, level_order, level, model_order,
        list_position(options, option) nulls first, outcome
"""


def by_question(catalog: Catalog, page: str) -> tuple[list[Row], dict[str, Row]]:
    """Return a section for each question that has an interval, and their charts by name."""
    groups = grouped_by(catalog.rows(_ROWS, page), "quantity_id").values()
    tested = [rows for rows in groups if any(row["p_holm"] is not None for row in rows)]
    sections: list[Row] = []
    charts: dict[str, Row] = {}
    for number, rows in enumerate(tested[:_MOST_QUESTIONS]):
        overall = [row for row in rows if row["model_id"] is None]
        drawn = {
            f"question-{number}-{outcome}": _chart(catalog, page, part)
            for outcome, part in grouped_by(overall, "outcome").items()
        }
        sections.append(
            {
                "quantity": catalog.quantities[rows[0]["quantity_id"]],
                "charts": list(drawn),
                "overall": _table(catalog, overall),
                "by_model": _table(catalog, [row for row in rows if row["model_id"]]),
            }
        )
        charts |= drawn
    return sections, charts


def _table(catalog: Catalog, rows: list[Row]) -> list[Row]:
    columns, noun, table = catalog.columns("question_effects"), catalog.noun.capitalize(), []
    for _, group in itertools.groupby(rows, effect_anchor):
        outcomes = list(group)
        first = outcomes[0]
        cells: Row = {"Comparison": level_name(first), "_id": effect_anchor(first)}
        cells["Option"] = first["option"]
        if first["model_id"]:
            cells[noun] = catalog.models[first["model_id"]]["link"]
        else:
            cells |= columns.cells(first, {f"{noun}s": "n_models"})
        for row in outcomes:
            cells |= columns.estimate(outcome_of(columns, row).title, row, "effect", "p_holm")
        table.append(cells | {"Remark": first["remark"]})
    return table


def _chart(catalog: Catalog, page: str, rows: list[Row]) -> Row:
    first, columns = rows[0], catalog.columns("question_effects")
    outcome = outcome_of(columns, first)
    quantity = catalog.quantities[first["quantity_id"]]
    axis = columns.axis(outcome.axis, first, "effect")
    if first["unit"] == OWN:
        axis = replace(axis, write=quantity["write"])
    caption = sentences(
        f"The effect on the {outcome.noun} of the answers to {quantity['name']}, averaged over "
        f"those of the {counted(len(catalog.models), catalog.noun)} that answered both ways.",
        "Bars are 95% intervals, which allow for the noise between runs, and the dashed line is no "
        "effect. A filled mark is clear.",
    )
    name = plots.named(page, first["outcome"], first["quantity_id"])
    drawn = [
        row
        | {"name": ": ".join(filter(None, [level_name(row), row["option"]]))}
        | ends(row, "effect")
        for row in rows
        if bool(row["option"]) == bool(first["option"])  # a place is drawn without its options
    ]
    return plots.intervals(name, caption, drawn, axis)
