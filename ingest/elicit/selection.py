"""Turn the options of `beliefs elicit` into arms, each with its models and quantities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ingest.storage.holdings import Holdings
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.design import PlannedArm
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ROUND
from warehouse.study.registries import Arm, Model, Quantity
from warehouse.terminal import some


@dataclass(frozen=True)
class Selection:
    """What the user asked to fill. No models or no quantities means all of each arm's."""

    arms: Sequence[str] = ()
    all_arms: bool = False
    round: str | None = None
    models: Sequence[str] = ()
    quantities: Sequence[str] = ()
    runs: int | None = None
    redraw: bool = False


def enter_round(study: StudyFolder, holdings: Holdings, name: str | None) -> StudyFolder:
    """Return the study with the named round as its last, which is the one that is open."""
    opened = study.with_rounds([name] if name else [], has_answers=any(holdings.tried_cells()))
    levels, last = opened.design.levels, opened.open_round
    if name and levels.find(ROUND, name) != (ROUND, last):
        raise StudyError(
            f"The round {name} was closed when a later one was opened, and answers given today do "
            f"not belong in it. Leave out --round to go on with {last}."
        )
    lost = {arm.lacking.get(ROUND) for arm in opened.design.all_arms.values()} - {None}
    if not opened.new_rounds and (latest := lost & set(opened.history.note.rounds[-1:])):
        raise StudyError(
            f"The open round, {latest.pop()}, has no row in rounds.csv. Put the row back, or name "
            "it in the former_ids of its new row, or open another with --round NAME."
        )
    if last and levels.is_excluded({ROUND: last}):
        raise StudyError(f"The open round, {last}, is excluded. Open another with --round NAME.")
    return opened


def current_arms(study: StudyFolder) -> dict[str, PlannedArm]:
    """Return the arms of the round that is open, each by its name without the round."""
    arms = (arm for arm in study.arms.values() if arm.round == study.open_round)
    return {arm.base_arm: arm for arm in arms if not arm.is_excluded}


def earlier_rounds(study: StudyFolder, arm: PlannedArm) -> list[PlannedArm]:
    """Return the same arm in the rounds before its own, latest first."""
    names = study.rounds[: study.rounds.index(arm.round)] if arm.round else []
    earlier = (study.arms[study.design.name(arm.condition | {ROUND: name})] for name in names)
    return [each for each in earlier if not each.is_excluded][::-1]


def is_ours_to_fill(holdings: Holdings, arm: PlannedArm) -> bool:
    """Whether --all-arms fills an arm. An imported side arm stays as its authors left it."""
    return (
        arm.base_arm == MAIN_ARM or arm.is_generated or arm.base_arm not in holdings.imported_arms
    )


def can_forecast(model: Model, quantity: Quantity, arm: Arm) -> bool:
    """Whether an answer given today would be a forecast, since the model cannot know the truth."""
    if not (quantity.resolved_on and quantity.has_resolved):
        return True
    if arm.has_tools or not model.training_cutoff:
        return False
    return date.fromisoformat(model.training_cutoff) < quantity.resolved_on.date()


def select(
    study: StudyFolder, holdings: Holdings, selection: Selection
) -> Iterator[tuple[PlannedArm, list[Model], list[Quantity]]]:
    current = current_arms(study)
    names = {arm.arm: base for base, arm in current.items()}
    wanted = [names.get(name) or study.design.base_name(name) for name in selection.arms]
    wanted = wanted or [MAIN_ARM]
    _check_known("--arm", wanted, list(current), "arms.csv or factors.csv")
    arms = [
        arm
        for name, arm in current.items()
        if name in wanted or (selection.all_arms and is_ours_to_fill(holdings, arm))
    ]
    grids = [(arm, study.models_in(arm), study.quantities_in(arm)) for arm in arms]
    place = "" if wanted == [MAIN_ARM] else f", within the arm {' or '.join(wanted)}"
    named = _quantities_named(study, selection.quantities, {q.id for *_, qs in grids for q in qs})
    for option, chosen, known, file in (
        ("--model", selection.models, [m.id for _, ms, _ in grids for m in ms], "models.csv"),
        ("--quantity", named, [q.id for *_, qs in grids for q in qs], "quantities.csv"),
    ):
        if not known:
            raise StudyError(f"The arm {arms[0].arm} has no row of {file} to ask.")
        _check_known(option, chosen, list(dict.fromkeys(known)), file + place)
    for arm, models, quantities in grids:
        yield (
            arm,
            [each for each in models if each.id in (selection.models or [each.id])],
            [each for each in quantities if each.id in (named or [each.id])],
        )


def _quantities_named(study: StudyFolder, names: Sequence[str], askable: set[str]) -> list[str]:
    """Put in place of a set or a family those of its members that can be asked."""
    found = []
    for name in names:
        members = [name] if name in study.quantities else study.quantities_named(name)
        found += [key for key in members if key in askable] or [name]
    return found


def _check_known(option: str, names: Sequence[str], known: list[str], place: str) -> None:
    for name in names:
        if name not in known:
            raise StudyError(
                f"{option} {name} is not in {place}, or is excluded there. There are: "
                + "; ".join(some(known, 40))
            )
