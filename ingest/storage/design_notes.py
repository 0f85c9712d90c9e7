"""Note what a study has seen of its design, so that a later edit cannot relabel its answers.

The latest note lies beside the spooled replies too, so it holds for any older copy of the
database, and for one that is made anew.
"""

import itertools
import json
from pathlib import Path

from pydantic import ValidationError

from ingest.storage.kinds import refuse_other_kinds
from ingest.storage.store import Connection, append, transaction
from ingest.storage.upgrading import asked_rounds, give_conditions
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.design import Design
from warehouse.study.factors import without_round
from warehouse.study.folder import StudyFolder
from warehouse.study.history import ARM, ROUND, DesignNote, read_history, read_note
from warehouse.study.registries import Arm, Round

_FILE = "design.json"


def note_design(connection: Connection, study: StudyFolder, may_log: bool = True) -> None:
    """Give every raw row its condition, and refuse files that contradict what was seen before."""
    path = study.spool / _FILE
    stored, logged = read_note(connection), _read_file(path)
    note = max(stored, logged, key=lambda each: each.number)
    with transaction(connection):
        note = _amended(note, upgraded=give_conditions(connection, study, note))
        if (history := read_history(connection)).conditions:
            references = _first_references(study.design, note)
            rounds = note.rounds or asked_rounds(connection)
            note = _amended(note, references=references, rounds=rounds)
        store_note(connection, note, stored)
    design = study.with_history(read_history(connection)).design
    try:
        refuse_other_kinds(connection, study)
        _check_rounds(study, design)
        _check_combinations(study, design)
        # A round that has lost its row keeps its place, for when the row comes back.
        if history.conditions and not any(ROUND in arm.lacking for arm in design.all_arms.values()):
            store_note(connection, later := _amended(note, rounds=study.rounds), note)
            note = later
    finally:
        if may_log and note != logged and study.spool.exists():
            draft = path.with_suffix(".draft")
            draft.write_text(note.model_dump_json(indent=2) + "\n", encoding="utf-8")
            draft.replace(path)


def with_references_of(theirs: DesignNote, note: DesignNote, design: Design) -> DesignNote:
    """Take from a colleague's note the factors that this copy has never had."""
    references = without_round(theirs.references)
    new = {f: name for f, name in references.items() if not design.levels.find(f, name)}
    unknown = {factor: name for factor, name in new.items() if factor not in design.levels.rows}
    return _amended(note, references=unknown | note.references)


def _first_references(design: Design, note: DesignNote) -> dict[str, str]:
    found = filter(None, itertools.starmap(design.levels.find, note.references.items()))
    seen = {*note.references, *(factor for factor, _ in found)}  # the latter may be renamed
    new = {f: name for f, name in design.levels.references.items() if f not in seen}
    return note.references | new


def _amended(note: DesignNote, **fields: object) -> DesignNote:
    later = note.model_copy(update=fields)
    return note if later == note else later.model_copy(update={"number": note.number + 1})


def store_note(connection: Connection, note: DesignNote, stored: DesignNote) -> None:
    if note != stored:
        row = {"note_number": note.number, "note": note.model_dump_json()}
        append(connection, "design_notes", [row])


def _read_file(path: Path) -> DesignNote:
    try:
        return DesignNote.model_validate_json(path.read_bytes() if path.exists() else "{}")
    except ValidationError:
        raise StudyError(f"{path} is damaged. Delete it: the database has a copy.") from None


def _check_rounds(study: StudyFolder, design: Design) -> None:
    """Rounds without answers may be added or moved anywhere."""
    answered = {design.present(json.loads(text)).get(ROUND) for text in design.history.conditions}
    found = filter(None, (design.levels.find(ROUND, name) for name in design.history.note.rounds))
    opened = list(dict.fromkeys(name for _, name in found if name in answered))
    for earlier, later in itertools.pairwise(opened):
        if study.rounds.index(earlier) > study.rounds.index(later):
            raise StudyError(
                f"{study.path_of(Round)} lists {later} before {earlier}, but {earlier} was opened "
                f"first. Put the rounds back in this order: {', '.join(opened)}."
            )


def _check_combinations(study: StudyFolder, design: Design) -> None:
    """A name that leaves a factor out means its reference, which is unclear once that changes."""
    first = without_round(design.present({ARM: MAIN_ARM}))
    changed = [f for f, name in design.levels.references.items() if first.get(f, name) != name]
    for row in study.read(Arm):
        for name in (row.arm, row.baseline):
            named = design.named(name)
            for factor in (f for f in changed if len(named) > 1 and f not in named):
                raise StudyError(
                    f"{study.path_of(Arm)}: {name} does not say its level of {factor}, whose "
                    f"reference was {first[factor]} and is now {design.levels.references[factor]}. "
                    f"Name the level, as in {name},{factor}={first[factor]}."
                )
