"""Work out which slots to ask for, with which prompt, and which may not be asked for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ingest import prompts
from ingest.holdings import HeldCell, Holdings
from ingest.loader import text_hash
from udfs.levels import STANDARD_LEVELS, Levels
from udfs.protocols import Protocol
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.registries import Arm, Model, Quantity
from warehouse.study import Study
from warehouse.terminal import some


@dataclass(frozen=True)
class Selection:
    """What the user asked to fill. No models or no quantities means all of the arm's."""

    arm: str = MAIN_ARM
    models: Sequence[str] = ()
    quantities: Sequence[str] = ()
    runs: int | None = None
    redraw: bool = False


@dataclass(frozen=True)
class Cell:
    """A cell with slots to fill. The model carries the settings that the arm replaces."""

    arm: Arm
    model: Model
    quantity: Quantity
    prompt: str
    levels: Levels
    slots: tuple[int, ...]

    @property
    def route_key(self) -> tuple[str, str]:
        return self.arm.arm, self.model.model_id

    @property
    def protocol(self) -> Protocol:
        settings = self.model.model_dump(include=set(Protocol.__annotations__))
        return Protocol(**settings, has_tools=self.arm.has_tools)


@dataclass
class Plan:
    """`refusals` gives the reasons for which selected cells are not asked, each with its cells."""

    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refusals: dict[str, list[Cell]] = field(default_factory=dict)

    @property
    def n_slots(self) -> int:
        return sum(len(cell.slots) for cell in self.cells)

    def describe_refusals(self) -> list[str]:
        return [
            f"Not asked: {_list({cell.model.model_id: None for cell in cells})} on "
            f"{_list({cell.quantity.quantity_id: None for cell in cells})}. {reason}"
            for reason, cells in self.refusals.items()
        ]


def _list(names: Iterable[str]) -> str:
    return ", ".join(some(list(names), 5))


def make_plan(study: Study, holdings: Holdings, selection: Selection) -> Plan:
    """List the selected slots that lack a usable answer."""
    arms = [key for key, arm in study.arms.items() if not arm.is_excluded]
    _check_known("--arm", [selection.arm], arms, "arms.csv")
    arm = study.arms[selection.arm]
    models, quantities = _select(study, arm, selection)
    template = prompts.template_of(study)
    changes = arm.model_dump(include={"mechanism", "max_tokens"}, exclude_none=True)

    plan = Plan()
    if uncallable := [model.model_id for model in models if not model.litellm_model]:
        plan.notes.append(f"Not asked, having no litellm_model: {_list(uncallable)}.")
    models = [model.model_copy(update=changes) for model in models if model.litellm_model]
    n_left = 0
    for quantity in quantities:
        for model in models:
            held = holdings.cell(arm.arm, model.model_id, quantity.quantity_id)
            lacking = held.lacking(selection.runs or model.runs or study.settings.runs)
            slots = tuple(n for n in lacking if selection.redraw or n not in held.imported)
            n_left += len(lacking) - len(slots)
            if not slots:
                continue
            prompt, is_reworded = _prompt(study, holdings, template, arm, quantity)
            # A cell that was imported under a minority wording keeps it.
            text = holdings.prompts.get(held.prompt_hash or "", prompt)
            cell = Cell(arm, model, quantity, text, STANDARD_LEVELS, slots)
            reason = _reworded(study, arm) if is_reworded else _changed(study, cell, held)
            (plan.refusals.setdefault(reason, []) if reason else plan.cells).append(cell)
    if n_left:
        plan.notes.append(f"{n_left:,} imported slots have no usable answer; --redraw asks again.")
    return plan


def _reworded(study: Study, arm: Arm) -> str:
    return (
        f"The prompt has changed since it was answered in the arm {arm.arm}, and a cell may not "
        "mix prompts. Either undo the edit, or start a new arm: add a row such as `reworded` to "
        f"{study.path_of(Arm)} (its header is `arm`), and run `beliefs elicit --arm reworded`."
    )


def _changed(study: Study, cell: Cell, held: HeldCell) -> str | None:
    """More tokens only let more answers finish. Fewer would cut off the longer ones."""
    changes = [
        f"{name} was {before}, and is now {after}"
        for protocol in held.protocols
        for name, (before, after) in protocol.differences(cell.protocol).items()
    ]
    if cell.model.max_tokens < (limit := min(held.token_limits, default=0)):
        changes.append(f"max_tokens was {limit}, and is now lower")
    if not changes:
        return None
    return (
        f"The settings have changed since the earlier answers in the arm {cell.arm.arm}: "
        f"{'; '.join(sorted(set(changes)))}. A cell may not mix settings. Undo the edit, or put "
        f"the new settings in a new row of {study.path_of(Model).name} or of "
        f"{study.path_of(Arm).name}, or withdraw the earlier answers with `beliefs import "
        "--retract`."
    )


def _select(study: Study, arm: Arm, selection: Selection) -> tuple[list[Model], list[Quantity]]:
    models = {model.model_id: model for model in study.models_in(arm)}
    quantities = {quantity.quantity_id: quantity for quantity in study.quantities_in(arm)}
    place = "" if arm.arm == MAIN_ARM else f", within the arm {arm.arm}"
    _check_known("--model", selection.models, list(models), f"models.csv{place}")
    _check_known("--quantity", selection.quantities, list(quantities), f"quantities.csv{place}")
    if not models or not quantities:
        raise StudyError(f"The arm {arm.arm} has no {'quantities' if models else 'models'} to ask.")
    return (
        [models[key] for key in dict.fromkeys(selection.models or models)],
        [quantities[key] for key in dict.fromkeys(selection.quantities or quantities)],
    )


def _check_known(option: str, names: Sequence[str], known: list[str], place: str) -> None:
    for name in names:
        if name not in known:
            raise StudyError(
                f"{option} {name} is not in {place}, or is excluded there. There are: "
                + ", ".join(some(known, 40))
            )


def _prompt(
    study: Study, holdings: Holdings, template: str, arm: Arm, quantity: Quantity
) -> tuple[str, bool]:
    """Return the prompt, and whether it differs from the one that was answered.

    An imported prompt is preferred, so that new answers compare with the imported ones.
    """
    key = quantity.quantity_id
    wordings = holdings.wordings(arm.arm, key)
    if imported := holdings.wordings(arm.arm, key, only_imported=True):
        return _majority(holdings, imported), False
    inherited = holdings.wordings(arm.baseline, key, only_imported=True)
    if inherited and not arm.uses_template:
        prompt = prompts.adapt(_majority(holdings, inherited), arm)
    elif quantity.definition:
        prompt = prompts.render(template, quantity, arm)
    else:
        raise StudyError(f"{study.path_of(Quantity)}: give {key} a definition before asking it.")
    return prompt, bool(wordings) and text_hash(prompt) not in wordings


def _majority(holdings: Holdings, wordings: Counter[str]) -> str:
    return holdings.prompts[max(sorted(wordings), key=wordings.__getitem__)]
