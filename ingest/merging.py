"""`beliefs import OTHER_STUDY`: add what a colleague's copy holds and this one lacks."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingest.disagreements import disagreements
from ingest.matching import (
    Conditions,
    copy_context,
    lacking_rows,
    translate,
    with_our_factors,
    with_their_rounds,
)
from ingest.readers.tables.table_lines import identity_of
from ingest.storage import spool
from ingest.storage.attributes import attributes_to_merge
from ingest.storage.descriptions import note_descriptions
from ingest.storage.design_notes import note_design, store_note, with_references_of
from ingest.storage.holdings import HeldCell, Holdings, read_holdings
from ingest.storage.loader import Line, Place, Source, load, text_hash
from ingest.storage.opening import open_copy, open_study
from ingest.storage.store import Connection
from warehouse.database import fetch
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.history import LINE_TABLES, read_history
from warehouse.study.redacting import public_address
from warehouse.study.registries import Model, Renamable
from warehouse.study.registry_files import amend_registry, to_cells
from warehouse.terminal import plain, some

Row = dict[str, Any]


def is_study(path: Path) -> bool:
    other = StudyFolder(path)
    return other.exists and (other.database.exists() or other.spool.exists())


def merge(
    study: StudyFolder, other: StudyFolder, path: Path, register: bool, say: Callable[[str], None]
) -> None:
    """Add the answers of another copy, which is only read. Nothing is stored unless all fit."""
    with spool.alone(study.spool), open_copy(other) as theirs, open_study(study) as ours:
        other = other.with_history(read_history(theirs))
        history = read_history(ours)
        note = with_references_of(other.history.note, history.note, study.design)
        study = with_their_rounds(study.with_history(replace(history, note=note)), other, path)
        conditions = with_our_factors(study, translate(study, other, path), ours, theirs)
        before = read_holdings(study, ours, study.present_cell)
        incoming = read_holdings(
            study, theirs, lambda text, *ids: study.present_cell(conditions[text], *ids)
        )
        new_rows = lacking_rows(study, other, path, incoming, conditions)
        clashes = list(disagreements(study, other, conditions, before, incoming))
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
        copy_context(StudyFolder(study.folder), other, say)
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


def point_out_destinations(models: Iterable[Renamable], say: Callable[[str], None]) -> None:
    """Say where rows that somebody else wrote would send the user's keys."""
    for model in models:
        if isinstance(model, Model) and (model.api_base or model.api_key_env):
            what = f"the key in {model.api_key_env}" if model.api_key_env else "its requests"
            where = public_address(model.api_base or "") or f"the provider of {model.litellm_model}"
            warning = "Check this before you run `beliefs elicit`"
            say(plain(f"{warning}: for {model.model_id} it would send {what} to {where}."))


def _copy_lines(
    study: StudyFolder, path: Path, ours: Connection, theirs: Connection, conditions: Conditions
) -> Iterator[str]:
    """Copy the lines that we lack. Paid replies go through the spool, to outlive the database."""
    counted, retracted = _hashes(ours, is_active=True), _hashes(ours, is_active=False)
    files: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for table in LINE_TABLES:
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

    sources = attributes_to_merge(study, path, ours, theirs)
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
    identity = identity_of(json.loads(record)) if row["origin"] == "table" else record.strip()
    return Line(row["raw_table"], number, row["place"], identity, columns)


def _hashes(connection: Connection, is_active: bool) -> set[str]:
    join = f"{'semi' if is_active else 'anti'} join raw.active_imports using (import_id)"
    query = " union all ".join(f"select line_hash from raw.{table} {join}" for table in LINE_TABLES)
    return {line_hash for (line_hash,) in connection.sql(query).fetchall()}


def _summary(path: Path, before: Holdings, after: Holdings) -> str:
    def growth(count: Callable[[HeldCell], int]) -> int:
        held, now = (sum(count(cell) for _, cell in h.tried_cells()) for h in (before, after))
        return now - held

    summary = f"Merged {path}: {growth(lambda cell: cell.n_usable):,} more usable answers."
    if n_moved := growth(lambda cell: cell.n_displaced):
        summary += f" {n_moved:,} were for slots that are filled here, and got further slots."
    if n_surplus := growth(lambda cell: cell.n_surplus):
        summary += (
            " Stored but not counted, since their personas had answered here already: "
            f"{n_surplus:,} more."
        )
    return summary
