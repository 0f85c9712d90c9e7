"""`beliefs import OTHER_STUDY`: add what a colleague's copy holds and this one lacks."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingest.readers.table_lines import identity_of
from ingest.storage import spool
from ingest.storage.descriptions import note_descriptions
from ingest.storage.design_notes import note_design, store_note, with_references_of
from ingest.storage.holdings import Holdings, read_holdings
from ingest.storage.loader import TABLES, Line, Place, Source, load, text_hash
from ingest.storage.opening import open_copy, open_study
from ingest.storage.store import Connection
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.factors import file_of
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND, read_history, to_text
from warehouse.study.registries import RENAMABLE, Arm, Context, Model, Quantity, Renamable, Round
from warehouse.study.registry_files import amend_registry, to_cells
from warehouse.terminal import plain, some

Row = dict[str, Any]
Conditions = dict[str, str]  # each of the other's, as it is stored here
NewRows = dict[type[Renamable], list[Renamable]]


def is_study(path: Path) -> bool:
    other = StudyFolder(path)
    return other.exists and (other.database.exists() or other.spool.exists())


def merge(
    study: StudyFolder, other: StudyFolder, path: Path, register: bool, say: Callable[[str], None]
) -> None:
    """The other copy, given as `path`, is only read. Nothing is stored unless all of it fits."""
    with spool.alone(study.spool), open_copy(other) as theirs, open_study(study) as ours:
        other = other.with_history(read_history(theirs))
        history = read_history(ours)
        note = with_references_of(other.history.note, history.note, study.design)
        study = _with_their_rounds(study.with_history(replace(history, note=note)), other, path)
        conditions = translate(study, other, path)
        before = read_holdings(study, ours, study.present_cell)
        incoming = read_holdings(
            study, theirs, lambda text, *ids: study.present_cell(conditions[text], *ids)
        )
        new_rows = _new_rows(study, other, path, incoming, conditions)
        clashes = [*_other_meanings(study, other, incoming), *_other_protocols(before, incoming)]
        if not register:
            clashes += [
                f"{study.path_of(kind).name} lacks {', '.join(some([row.id for row in rows]))}. "
                "--register copies those rows."
                for kind, rows in new_rows.items()
            ]
        if clashes:
            heading = f"{path} was not merged, and nothing was stored."
            raise StudyError("\n  ".join([heading, *some(list(dict.fromkeys(clashes)), 8)]))

        study.save_rounds()
        for kind, rows in new_rows.items():
            amend_registry(study.path_of(kind), kind, [to_cells(row) for row in rows])
            say(f"Added to {study.path_of(kind).name}: {', '.join(some([r.id for r in rows]))}.")
        _copy_context(StudyFolder(study.folder), other, say)
        point_out_destinations(new_rows.get(Model, []), say)
        study = StudyFolder.open(study.folder, say=lambda warning: None)
        store_note(ours, note, history.note)
        for line in _copy_lines(
            study.with_history(read_history(ours)), path, ours, theirs, conditions
        ):
            say(line)
        note_design(ours, study)
        note_descriptions(ours, study)
        say(_summary(path, before, read_holdings(study, ours)))


def _with_their_rounds(study: StudyFolder, other: StudyFolder, path: Path) -> StudyFolder:
    """A copy may have gone on to later rounds. Where else a round belongs, only the user knows."""
    rows = other.entries(Round)
    known = [_our_level(study, ROUND, row) for row in rows]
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


def _our_level(study: StudyFolder, factor: str, row: Renamable) -> str | None:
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
                theirs[factor] = _our_level(study, factor, row) or name
        stored_arm = json.loads(text)[ARM]
        if theirs[ARM] != MAIN_ARM and theirs[ARM] not in study.ids[Arm]:
            theirs[ARM] = stored_arm  # which may be the name that this copy knows
        ours = study.design.present(theirs)
        for factor, name in study.design.levels.lacking(ours).items():
            raise StudyError(
                f"{path} has answers at {factor}={name}, which {file_of(factor)} lacks. Copy its "
                "row to this study, with any prompt file, or name it in the former_ids of one of "
                "yours. Then merge again."
            )
        conditions[text] = to_text(theirs)
    return conditions


def point_out_destinations(models: Iterable[Renamable], say: Callable[[str], None]) -> None:
    """Somebody else's rows decide where the user's keys go."""
    for model in models:
        if isinstance(model, Model) and (model.api_base or model.api_key_env):
            what = f"the key in {model.api_key_env}" if model.api_key_env else "its requests"
            where = model.api_base or f"the provider of {model.litellm_model}"
            warning = "Check this before you run `beliefs elicit`"
            say(plain(f"{warning}: for {model.model_id} it would send {what} to {where}."))


def _new_rows(
    study: StudyFolder, other: StudyFolder, path: Path, incoming: Holdings, conditions: Conditions
) -> NewRows:
    """Return the other's rows for the ids that have answers there and no row here."""
    cells = [key for key, _ in incoming.tried_cells()]
    names = {
        Arm: [json.loads(text)[ARM] for text in conditions.values()],
        Model: [model_id for _, model_id, _ in cells],
        Quantity: [quantity_id for *_, quantity_id in cells],
    }
    rows: dict[type[Renamable], dict[str, Renamable]] = defaultdict(dict)
    for kind in RENAMABLE:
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
    if isinstance(row, Arm) and row.prompt:
        raise StudyError(
            f"{path} has answers in the arm {row.arm}. Copy its row of arms.csv to this study, "
            "with its prompt file, and merge again."
        )


def _copy_context(study: StudyFolder, other: StudyFolder, say: Callable[[str], None]) -> None:
    """Their answers rest on their context, so a quantity and round that has none here gets it."""
    rows = []
    for row in other.entries(Context):
        key = study.ids[Quantity].get(row.quantity_id)
        name = row.round and _our_level(study, ROUND, other.design.levels.rows[ROUND][row.round])
        if key and (name or not study.rounds) and not study.contexts.of(key, name):
            rows.append(to_cells(row.model_copy(update={"quantity_id": key, "round": name})))
    if rows:
        amend_registry(study.path_of(Context), Context, rows)
        say(f"Added {len(rows):,} rows to context.csv.")


def _other_meanings(study: StudyFolder, other: StudyFolder, incoming: Holdings) -> Iterator[str]:
    if study.settings.is_synthetic != other.settings.is_synthetic:
        yield "One of the two holds synthetic data, and the other does not."
    answered = {quantity_id for (*_, quantity_id), _ in incoming.tried_cells()}
    for name, their_id in other.ids[Quantity].items():
        if (key := study.ids[Quantity].get(name)) in answered:
            ours, theirs = study.quantities[key].description, other.quantities[their_id].description
            for field in ours:
                if len({ours[field], theirs[field]} - {"", key, name}) > 1:
                    yield (
                        f"The {field} of {key} is {ours[field][:60]!r} here and "
                        f"{theirs[field][:60]!r} there. Make them the same, or rename one quantity."
                    )


def _other_protocols(ours: Holdings, theirs: Holdings) -> Iterator[str]:
    for (arm, model_id, quantity_id), there in theirs.tried_cells():
        here = ours.cell(arm, model_id, quantity_id)
        changes = [
            f"{name} is {values[0]} here and {values[1]} there"
            for own in here.protocols - there.protocols or here.protocols
            for added in there.protocols - here.protocols
            for name, values in own.differences(added).items()
        ]
        if here.levels and there.levels - here.levels:
            changes.append("other quantiles were asked for")
        if len({here.prompt_hash, there.prompt_hash} - {None}) > 1:
            changes.append(f"the prompt for {quantity_id} differs")
        if changes:
            yield (
                f"For {model_id} in the arm {arm}, {'; '.join(sorted(set(changes)))}. A cell may "
                "not mix protocols: retract those answers in one of the two copies."
            )


def _copy_lines(
    study: StudyFolder, path: Path, ours: Connection, theirs: Connection, conditions: Conditions
) -> Iterator[str]:
    """Paid replies go through the spool, so that they too outlive the database."""
    counted, retracted = _hashes(ours, is_active=True), _hashes(ours, is_active=False)
    files: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for table in TABLES:
        query = (
            f"select '{table}' as raw_table, * exclude (imported_at) from raw.{table} "
            "inner join raw.active_imports using (import_id)"
        )
        for row in fetch(theirs, query):
            is_spooled = row["origin"] == "elicit"
            is_known = row["line_hash"] in counted and is_spooled
            is_withdrawn = row["line_hash"] in retracted and row["line_hash"] not in counted
            if not (is_known or is_withdrawn or (is_spooled and table == "rejected_lines")):
                row["place"] = Place(row.pop("arm"), conditions[row.pop("condition")])
                files[row["origin"], row.pop("source")].append(row)

    sources = []
    for (origin, name), rows in files.items():
        rows.sort(key=lambda row: (row["import_id"], row["line_number"]))
        if origin == "elicit":
            stem = spool.merged_prefix(path) + text_hash(rows[0]["line_hash"])[:16]
            records = ((r["place"], r["raw_table"], json.loads(r["record"])) for r in rows)
            spool.write_whole(study.spool / f"{stem}.spool", records)
        else:
            place = path.resolve() / Path(name).name
            sources.append(Source(str(place), origin, map(_line, rows, range(1, len(rows) + 1))))
    load(ours, sources, arm_of=study.design.arm_of)
    spool.drain(ours, study.spool)

    if (_hashes(theirs, is_active=False) - (there := _hashes(theirs, is_active=True))) - retracted:
        yield "That copy has retracted some answers. They were not added, nor retracted here."
    if (retracted - counted) & there:
        yield "Some of its answers are retracted here, and stay so."
    if theirs.sql("from raw.active_imports where origin = 'microdata'").fetchall():
        yield "Its microdata were not copied. Import their file with --microdata."


def _line(row: Row, number: int) -> Line:
    others = ("raw_table", "import_id", "line_number", "place", "origin")
    columns = {name: value for name, value in row.items() if name not in others}
    record = row.get("record", "")
    identity = identity_of(record) if row["origin"] == "table" else record.strip()
    return Line(row["raw_table"], number, row["place"], identity, columns)


def _hashes(connection: Connection, is_active: bool) -> set[str]:
    join = f"{'semi' if is_active else 'anti'} join raw.active_imports using (import_id)"
    query = " union all ".join(f"select line_hash from raw.{table} {join}" for table in TABLES)
    return {line_hash for (line_hash,) in connection.sql(query).fetchall()}


def _summary(path: Path, before: Holdings, after: Holdings) -> str:
    n_added, n_moved = (
        sum(map(count, (cell for _, cell in after.tried_cells())))
        - sum(map(count, (cell for _, cell in before.tried_cells())))
        for count in (lambda cell: len(cell.usable), lambda cell: cell.n_displaced)
    )
    moved = f" {n_moved:,} were for slots that are filled here, and got further slots."
    return f"Merged {path}: {n_added:,} more usable answers.{moved * bool(n_moved)}"
