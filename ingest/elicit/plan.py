"""Work out which slots to ask for, and with which prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ingest import prompts
from ingest.holdings import Holdings
from ingest.loader import text_hash
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.registries import Arm, Model, Quantity
from warehouse.study import Study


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
    """A cell with slots to fill. The model carries the arm's mechanism and budget."""

    arm: Arm
    model: Model
    quantity_id: str
    prompt: str
    slots: tuple[int, ...]


@dataclass
class Plan:
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def n_slots(self) -> int:
        return sum(len(cell.slots) for cell in self.cells)


def make_plan(study: Study, holdings: Holdings, selection: Selection) -> Plan:
    """List the selected slots that lack a usable answer."""
    _check_known("--arm", [selection.arm], list(study.arms), "arms.csv")
    arm = study.arms[selection.arm]
    models, quantities = _select(study, arm, selection)
    path = study.prompt_template
    template = prompts.read_template(path if path.exists() else prompts.DEFAULT_TEMPLATE)
    changes = arm.model_dump(include={"mechanism", "max_tokens"}, exclude_none=True)

    plan = Plan()
    if uncallable := [model.model_id for model in models if not model.litellm_model]:
        plan.notes.append(f"Not asked, having no litellm_model: {', '.join(uncallable)}.")
    models = [model.model_copy(update=changes) for model in models if model.litellm_model]
    n_left = 0
    for quantity in quantities:
        prompt = _prompt(study, holdings, template, arm, quantity)
        for model in models:
            held = holdings.cell(arm.arm, model.model_id, quantity.quantity_id)
            lacking = held.lacking(selection.runs or study.settings.runs)
            slots = tuple(n for n in lacking if selection.redraw or n not in held.imported)
            n_left += len(lacking) - len(slots)
            if slots:  # a cell that was imported under a minority wording keeps it
                text = holdings.prompts.get(held.prompt_hash or "", prompt)
                plan.cells.append(Cell(arm, model, quantity.quantity_id, text, slots))
    if n_left:
        plan.notes.append(f"{n_left:,} imported slots have no usable answer; --redraw asks again.")
    return plan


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
            listed = ", ".join(known[:40]) + ", ..." * (len(known) > 40)
            raise StudyError(f"{option} {name} is not in {place}. There are: {listed}")


def _prompt(study: Study, holdings: Holdings, template: str, arm: Arm, quantity: Quantity) -> str:
    """Prefer an imported prompt, so that new answers compare with the imported ones."""
    key = quantity.quantity_id
    wordings = holdings.wordings(arm.arm, key)
    if imported := holdings.wordings(arm.arm, key, only_imported=True):
        return _majority(holdings, imported)
    inherited = holdings.wordings(arm.baseline, key, only_imported=True)
    if inherited and not arm.uses_template:
        prompt = prompts.adapt(_majority(holdings, inherited), arm)
    elif quantity.definition:
        prompt = prompts.render(template, quantity, arm)
    else:
        raise StudyError(f"{study.path_of(Quantity)}: give {key} a definition before asking it.")
    if wordings and text_hash(prompt) not in wordings:
        raise StudyError(
            f"The prompt for {key} has changed since it was answered in the arm {arm.arm}, and a "
            "cell may not mix prompts. Nothing was sent. Either undo the edit to quantities.csv, "
            f"arms.csv or prompt.txt, or start a new arm: add a row such as `reworded` to "
            f"{study.path_of(Arm)} (its header is `arm`), and run `beliefs elicit --arm reworded`."
        )
    return prompt


def _majority(holdings: Holdings, wordings: Counter[str]) -> str:
    return holdings.prompts[max(sorted(wordings), key=wordings.__getitem__)]
