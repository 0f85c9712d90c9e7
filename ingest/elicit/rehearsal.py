"""Have LiteLLM make each kind of request without sending it, to see what it would really say."""

from contextlib import suppress
from dataclasses import replace

from ingest.elicit.calling.providers import objection_to_prompt
from ingest.elicit.calling.routes import Route, close_connections
from ingest.elicit.plan import Plan, PlannedCell, as_asked
from ingest.elicit.selection import current_arms
from udfs.replies import Form
from warehouse.errors import StudyError
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Model

_PROMPT = "A rehearsal, in JSON."
_MECHANISMS = ("json_schema", "function_call", "json_object", "text")


async def rehearse(study: StudyFolder, plan: Plan) -> None:
    """Drop from the plan each model that could not be asked as its row says.

    If it is an arm's own setting that a model would not get, the design is at fault, and all stops.
    """
    planned = sorted(dict.fromkeys(map(_kind_of_request, plan.cells)), key=lambda key: key[:2])
    with_turns = {_kind_of_request(cell)[1:] for cell in plan.cells if cell.has_turns}
    try:
        for model_id, form in dict.fromkeys(key[1:] for key in planned):
            model = study.models[model_id]
            arms = [arm for arm in current_arms(study).values() if model in study.models_in(arm)]
            names = {key[0] for key in planned if key[1:] == (model_id, form)}
            has_turns = (model_id, form) in with_turns
            for arm, problem in (await _problems(model, form, has_turns, arms, names)).items():
                key = (arm, model_id, form)
                cells = [cell for cell in plan.cells if _kind_of_request(cell) == key]
                if as_asked(model, study.arms[arm]) != model:
                    raise StudyError(
                        f"Nothing was sent, since {model_id} would not be asked as the arm {arm} "
                        f"says: {problem} Change the level, or leave the model out with --model."
                    )
                plan.refusals.setdefault(f"Check models.csv: {problem}", []).extend(cells)
                plan.cells = [c for c in plan.cells if _kind_of_request(c) != key]
    finally:
        await close_connections()
    cells, plan.cells = plan.cells, []
    for cell in cells:
        if objection := objection_to_prompt(cell.model, cell.longest_texts, len(cell.turns) - 1):
            plan.refuse(objection, cell)
        else:
            plan.cells.append(cell)


def _kind_of_request(cell: PlannedCell) -> tuple[str, str, Form]:
    """Return the key of a cell's rehearsal. All questions with options share one."""
    arm, model_id, form = cell.route_key
    return arm, model_id, replace(form, options=("a", "b") if form.options else ())


async def _problems(
    model: Model, form: Form, has_turns: bool, arms: list[PlannedArm], planned: set[str]
) -> dict[str, str]:
    """Return what is wrong in the planned arms. The others show which levels would be twins."""
    by_settings: dict[str, list[PlannedArm]] = {}
    for arm in arms:
        by_settings.setdefault(repr((as_asked(model, arm), arm.has_tools)), []).append(arm)
    problems: dict[str, str] = {}
    senders: dict[bytes, list[PlannedArm]] = {}
    for group in by_settings.values():
        is_planned = any(arm.arm in planned for arm in group)
        if group[0].has_tools and not is_planned:
            continue
        route = Route(as_asked(model, group[0]), group[0], form)
        try:
            body = await route.rehearse(_PROMPT, has_turns)
        except StudyError as error:
            problem = error.message + await _other_mechanism(route.model, group[0], route.form)
            problems |= dict.fromkeys((arm.arm for arm in group), problem)
            continue
        if (twins := senders.setdefault(body, group)) is not group:
            problem = f"LiteLLM sends it the same request in {twins[0].arm} and {group[0].arm}."
            varied = (arm.arm for arm in group + twins if as_asked(model, arm) != model)
            problems |= dict.fromkeys(varied, problem)
    return {arm: problem for arm, problem in problems.items() if arm in planned}


async def _other_mechanism(model: Model, arm: PlannedArm, form: Form) -> str:
    """Name the strictest mechanism with which the model could be asked, if there is one."""
    for mechanism in [name for name in _MECHANISMS if name != model.mechanism]:
        with suppress(StudyError):
            await Route(model.model_copy(update={"mechanism": mechanism}), arm, form).rehearse(
                _PROMPT
            )
            return f" It can be asked with the mechanism {mechanism}."
    return ""
