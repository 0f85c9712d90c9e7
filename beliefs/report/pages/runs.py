"""The replies behind each cell, beside the numbers that were read from them."""

import itertools
from collections.abc import Iterator

from beliefs.report.catalog import RUNS_PER_PAGE, Catalog
from beliefs.report.pages.page import Page
from beliefs.report.tables import labelled
from beliefs.report.words import Row

_MEANINGS = {
    "No reply came, or none in the provider's format.": "connection timeout bad_reply malformed",
    "The provider turned the request away.": (
        "rate_limit server_error out_of_credit authentication bad_request"
    ),
    "The reply ended before its numbers.": "budget_exhausted truncated unclosed_reasoning",
    "The reply does not have the numbers that were asked for.": (
        "refusal empty no_match missing_number missing_quantiles missing_probability"
    ),
    "The reply has something else where a number or a chance should be.": (
        "invalid_number not_a_probability"
    ),
    "The reply has several answers.": "ambiguous",
    "The reply's options are not the question's.": "missing_option unknown_option",
    "The options' chances do not add up to 100%.": "wrong_sum",
    "The reply was a copy of an earlier one.": "repeated",
    "The reply came from a search, in an arm without tools.": "used_tools",
    "The number is a code for no answer, such as −99.": "no_answer_code",
    "The number is in another unit than the model's other answers.": "unit_slip",
    "The request was abandoned when the asking was stopped.": "interrupted",
    "The error is of no kind that we know.": "other",
}
FAILURES = {name: meaning for meaning, names in _MEANINGS.items() for name in names.split()}
_MISRECORDED = """
    select arm, model_id, quantity_id, run_index, is_misrecorded, recorded_point, recorded_quantiles
    from paper_runs where is_misrecorded
"""
_CELLS = """
    from (select arm, model_id, quantity_id, count(*) as n_all from any_runs group by all)
    left join (from any_cells where option is null) using (arm, model_id, quantity_id)
"""


def stated_numbers(run: Row, quantity: Row) -> list[tuple[str, str, str | None]]:
    """Return each level's name, its number, and another if it was recorded or written otherwise."""
    unit = quantity["measure"]
    if run["chances"]:
        chances = zip(quantity["options"] or ["Probability"], run["chances"], strict=False)
        write = unit.text if run["is_rescaled"] else unit.in_full
        return [(name, write(chance), None) for name, chance in chances if chance is not None]
    levels, used = run["levels"] or [], list(run["quantiles"] or [])
    names = ["Point"] if levels == [0.5] else [f"{100 * level:g}%" for level in levels]
    others = run["written_quantiles"] if run["is_reordered"] and used else []
    if run.get("is_misrecorded"):
        others = run["recorded_quantiles"]
    if len(others) != len(used):
        others = [None] * len(used)
    if run["is_usable"] and (run.get("is_misrecorded") or 0.5 not in levels):
        names.append("Best guess" if 0.5 in levels else "Middle, not stated")
        used, others = [*used, run["point"]], [*others, run.get("recorded_point")]
    return [
        (name, unit.in_full(value), None if other is None else unit.in_full(other))
        for name, value, other in zip(names, used, others, strict=True)
    ]


def run_pages(catalog: Catalog) -> Iterator[Page]:
    cells = catalog.grouped(_CELLS, "arm", "model_id", "quantity_id")
    query = "select * exclude (belief, knots) from shown_runs"
    if catalog.paper:
        query += f" left join ({_MISRECORDED}) using (arm, model_id, quantity_id, run_index)"
    stream = catalog.stream(f"{query} order by arm, model_id, quantity_id, run_index")
    for key, group in itertools.groupby(
        stream, lambda run: (run["arm"], run["model_id"], run["quantity_id"])
    ):
        [cell], model, quantity = cells[key], catalog.models[key[1]], catalog.quantities[key[2]]
        cell["recorded_center"], kind = catalog.recorded_center(cell), quantity["kind"]
        runs = [run | {"numbers": stated_numbers(run, quantity)} for run in group]
        parts = [runs[n : n + RUNS_PER_PAGE] for n in range(0, len(runs), RUNS_PER_PAGE)]
        paths = [str(catalog.runs_path(cell, p[0]["run_index"])).partition("#")[0] for p in parts]
        values = {
            "model": model,
            "quantity": quantity,
            "summary": [
                (labelled(title, quantity["measure"]), catalog.mart().cell(cell, column))
                for title, column in ((kind.center, "center"), (kind.span, ("low", "high")))
            ],
            "n_hidden": cell["n_all"] - len(runs),
            "paths": paths,
            "failures": FAILURES,
        }
        for path, part in zip(paths, parts, strict=True):
            title = f"{model['name']} on {quantity['name']}"
            yield Page(path, "runs", title, values | {"runs": part})
