"""Say what a plan would send, and what it would probably cost."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ingest.elicit import budget
from ingest.elicit.calling.routes import Routes, answer_schema
from ingest.elicit.plan import Plan, PlannedCell
from ingest.elicit.prompts import joined
from ingest.storage.holdings import Holdings
from warehouse.errors import StudyError
from warehouse.terminal import table

_MOST_ARMS = 16
_ADD_PRICES = "Fill in input_usd_per_mtok and output_usd_per_mtok in models.csv (0 if free)."


def describe_plan(
    plan: Plan, routes: Routes, holdings: Holdings, with_prompts: bool
) -> Iterator[str]:
    if with_prompts:
        yield from _wordings(plan)
    if len(counts := Counter(cell.arm.arm for cell in plan.cells for _ in cell.slots)) > 1:
        rows: list[list[object]] = [[arm, n] for arm, n in counts.items()]
        if len(rows) > _MOST_ARMS:
            rows[_MOST_ARMS:] = [[f"and {len(rows) - _MOST_ARMS:,} more", ""]]
        yield table(["Arm", "Missing"], rows) + "\n"
    by_model: dict[str, list[PlannedCell]] = defaultdict(list)
    for cell in plan.cells:
        by_model[cell.model.model_id].append(cell)
    rows, costs = [], budget.estimate(plan.cells, routes, holdings.usage_of)
    for model_id, cells in by_model.items():
        route, usage = routes[cells[0].route_key], holdings.usage_of(model_id, cells[0].arm.arm)
        rows.append(
            [
                model_id,
                sum(len(cell.slots) for cell in cells),
                sum(budget.n_requests(routes[cell.route_key], cell) for cell in cells),
                f"${costs[model_id]:,.4f}" if model_id in costs else "unknown",
                "observed" if usage.n_measured else f"{budget.ASSUMED_ANSWER_TOKENS:,} assumed",
                route.address or route.provider,
                f"{route.key_variable or '-'}{' (not set)' if route.lacks_key else ''}",
            ]
        )
    yield table(["Model", "Missing", "Requests", "Estimate", "Tokens", "Sent to", "Key"], rows)
    unpriced = _unpriced({key: route for key, route in routes.items() if key[1] not in costs})
    arms = list({arm: None for arm, *_ in routes})
    price = f"about ${sum(costs.values()):,.4f}" if costs else "an unknown cost"
    place = f"the arm {arms[0]}" if len(arms) == 1 else f"{len(arms):,} arms"
    yield f"\n{plan.n_slots:,} answers are missing in {place}, at {price}."
    if any(cell.has_turns for cell in plan.cells):
        yield "Each turn is a request, which sends the conversation so far. All are counted."
    if unpriced:
        yield f"The estimate cannot price {', '.join(unpriced)}. {_ADD_PRICES}"
    if any(route.has_tools for route in routes.values()):
        yield "The estimate cannot price the use of tools."


def _wordings(plan: Plan) -> Iterator[str]:
    """Show each wording once, filled in for the quantity with the most context, or the first."""
    groups: dict[object, list[PlannedCell]] = defaultdict(list)
    for cell in plan.cells:
        arm = cell.arm
        wording = (cell.template_hash, arm.clarification, arm.has_tools, arm.is_sign_reversed)
        groups[wording, replace(cell.form, options=()), bool(cell.form.options)].append(cell)
    for cells in groups.values():
        cells.sort(key=lambda cell: -sum(map(bool, cell.context.values())))
        n_others = len({cell.quantity.id for cell in cells}) - 1
        others = f", and likewise for {n_others:,} more" if n_others else ""
        arm_name = f" in the arm {cells[0].arm.arm}" if len(groups) > 1 else ""
        slot = cells[0].slots[0]
        _, *turns = cells[0].texts_for(slot)
        subject = cells[0].quantity.id + (f" as {slot}" if cells[0].traits else "")
        yield f"--- Prompt for {subject}{arm_name}{others} ---\n{joined(tuple(turns))}\n"
    examples: dict[str | None, str] = {}  # of each system message, as it is first filled in
    for cell in plan.cells:
        if cell.system_message:
            examples.setdefault(cell.model.system_message, cell.texts_for(cell.slots[0])[0])
    for message in examples.values():
        yield f"--- A system message ---\n{message}\n"
    bound = [cells[0].form for cells in groups.values() if any(c.model.has_schema for c in cells)]
    for schema in dict.fromkeys(json.dumps(answer_schema(form)) for form in bound):
        yield f"--- A JSON schema ---\n{schema}\n"
    for pattern in dict.fromkeys(cell.form.pattern for cell in plan.cells if cell.form.is_text):
        yield f"--- Replies in text are read by ---\n{pattern}\n"


def _unpriced(routes: Routes) -> list[str]:
    names = (
        f"{key} (with {', '.join(route.unpriced_options)})" if route.unpriced_options else key
        for (_, key, _), route in routes.items()
        if not route.prices
    )
    return list(dict.fromkeys(names))


def check_priced(routes: Routes) -> None:
    if unpriced := _unpriced(routes):
        raise StudyError(f"--budget needs a price for {', '.join(unpriced)}. {_ADD_PRICES}")
    if any(route.has_tools for route in routes.values()):
        raise StudyError(
            "--budget cannot cap an arm with tools, whose fees and tokens have no worst case. "
            "Limit it with --runs, --model or --quantity instead."
        )
