"""Match a colleague's copy to this study by names."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ingest.storage.design_notes import noted_levels
from ingest.storage.first_levels import first_levels, stored_levels
from ingest.storage.holdings import Holdings
from ingest.storage.store import Connection
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.factors import file_of
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND, to_text
from warehouse.study.registries import Arm, Context, Model, Persona, Quantity, Renamable, Round
from warehouse.study.registry_files import amend_registry, to_cells
from warehouse.terminal import counted

Conditions = dict[str, str]  # each of the other's, as it is stored here
NewRows = dict[type[Renamable], list[Renamable]]


def with_their_rounds(study: StudyFolder, other: StudyFolder, path: Path) -> StudyFolder:
    """Add the later rounds that the other copy has gone on to, and refuse any other difference."""
    rows = other.entries(Round)
    known = [our_level(study, ROUND, row) for row in rows]
    shared = [name for name in known if name]
    later = rows[max((i + 1 for i, name in enumerate(known) if name), default=0) :]
    fits = shared == [name for name in study.rounds if name in shared]
    fits &= len(shared) + len(later) == len(rows)
    if not fits or (later and shared[-1:] != study.rounds[-1:]):
        raise StudyError(
            f"{path} has the rounds {', '.join(other.rounds)}, and this study has "
            f"{', '.join(study.rounds)}. Nothing was merged. Give each of its rounds a row of "
            "rounds.csv, in the same order, or name it in the former_ids of one."
        )
    return study.with_rounds([row.round for row in later], has_answers=False)


def our_level(study: StudyFolder, factor: str, row: Renamable) -> str | None:
    """Find a colleague's level or round by any name that either copy knows it by."""
    found = (study.design.levels.find(factor, name) for name in (row.id, *row.former_ids))
    return next((name for _, name in filter(None, found)), None)


def translate(study: StudyFolder, other: StudyFolder, path: Path) -> Conditions:
    """Complete each of their conditions by their history, and spell its levels as we do."""
    conditions = {}
    for text in other.history.conditions:
        theirs = other.design.present(json.loads(text))
        for factor, name in theirs.items():
            if row := other.design.levels.rows.get(factor, {}).get(name):
                theirs[factor] = our_level(study, factor, row) or name
        stored_arm = json.loads(text)[ARM]
        if theirs[ARM] != MAIN_ARM and theirs[ARM] not in study.ids[Arm]:
            theirs[ARM] = stored_arm  # which may be the name that this copy knows
        ours = study.design.present(theirs)
        if lacking := study.design.levels.lacking(ours):
            factor, name = min(lacking.items())
            raise StudyError(
                f"{path} has answers at {factor}={name}, which {file_of(factor)} lacks. Copy its "
                "row to this study, with any prompt file, or name it in the former_ids of one of "
                "yours. Then merge again."
            )
        conditions[text] = to_text(theirs)
    return conditions


def with_our_factors(
    study: StudyFolder, conditions: Conditions, ours: Connection, theirs: Connection
) -> Conditions:
    """Give their answers a level of each factor that only this study has, by their requests."""
    our_levels = first_levels(ours, study, noted_levels(study.design))
    levels = first_levels(theirs, study, our_levels, conditions)
    completed = {}
    for text, spelled in conditions.items():
        condition = json.loads(spelled)
        named = stored_levels(study, condition)
        lacking = {factor: name for factor, name in levels.items() if factor not in named}
        completed[text] = to_text(condition | lacking)
    return completed


def lacking_rows(
    study: StudyFolder, other: StudyFolder, path: Path, incoming: Holdings, conditions: Conditions
) -> NewRows:
    """Return the other's rows for the ids that have answers there and no row here."""
    cells = [key for key, _ in incoming.tried_cells()]
    names: dict[type[Renamable], list[str]] = {
        Arm: [json.loads(text)[ARM] for text in conditions.values()],
        Model: [model_id for _, model_id, _ in cells],
        Quantity: [quantity_id for *_, quantity_id in cells],
        Persona: sorted({name for _, cell in incoming.tried_cells() for name in cell.personas}),
    }
    rows: dict[type[Renamable], dict[str, Renamable]] = defaultdict(dict)
    for kind in names:
        written = {row.id: row for row in other.read(kind)}
        for name in (name for name in dict.fromkeys(names[kind]) if name not in study.ids[kind]):
            if row := written.get(other.ids[kind].get(name, name)):
                _check_copyable(study, path, row, name)
                rows[kind][row.id] = row
            elif kind is not Arm:
                raise StudyError(f"{other.path_of(kind)} has no row for {name}. Put it back first.")
    return {kind: list(found.values()) for kind, found in rows.items()}


def _check_copyable(study: StudyFolder, path: Path, row: Renamable, name: str) -> None:
    kind = type(row)
    if known := [old for old in (row.id, *row.former_ids) if old in study.ids[kind]]:
        raise StudyError(
            f"{path} knows {known[0]} as {name} too. Add {name} to its "
            f"former_ids in {study.path_of(kind)}, and merge again."
        )
    if isinstance(row, Arm) and (row.prompt or row.event_prompt):
        raise StudyError(
            f"{path} has answers in the arm {row.arm}. Copy its row of arms.csv to this study, "
            "with its prompt file, and merge again."
        )


def copy_context(study: StudyFolder, other: StudyFolder, say: Callable[[str], None]) -> None:
    """Copy the context that their answers rest on, for each quantity and round that has none."""
    rows = []
    for row in other.entries(Context):
        key = study.ids[Quantity].get(row.quantity_id)
        name = row.round and our_level(study, ROUND, other.design.levels.rows[ROUND][row.round])
        if key and (name or not study.rounds) and not study.contexts.of(key, name):
            rows.append(to_cells(row.model_copy(update={"quantity_id": key, "round": name})))
    if rows:
        amend_registry(study.path_of(Context), Context, rows)
        say(f"Added {counted(len(rows), 'row')} to context.csv.")
