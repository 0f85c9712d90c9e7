"""Check a table of answers, and turn its answers into lines for the raw tables."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from ingest.readers.answers_table import AnswersTable, CellKey, TableAnswer
from ingest.storage.loader import Line
from ingest.storage.secrets import Masker
from udfs.levels import FEWEST_LEVELS, STANDARD_LEVELS, level_key
from warehouse.errors import StudyError

_UNUSABLE = f"fewer than {FEWEST_LEVELS} quantiles"


def survey(table: AnswersTable, say: Callable[[str], None]) -> dict[tuple[str, str], int]:
    """Read every row before any is stored. Return the first line of each model and quantity."""
    first_lines: dict[tuple[str, str], int] = {}
    first_others: dict[CellKey, tuple[str, ...]] = {}
    varying: set[str] = set()
    n_answers = n_usable = 0
    for answer in table.answers():
        first_lines.setdefault(answer.cell[1:], answer.line)
        n_answers += 1
        n_usable += len(answer.quantiles) >= FEWEST_LEVELS
        if answer.run_index is None and table.others:
            others = tuple(answer.row[name] for name in table.others)
            firsts = zip(table.others, first_others.setdefault(answer.cell, others), strict=True)
            varying.update(name for name, text in firsts if answer.row[name] != text)
    if n_answers and not n_usable:
        raise StudyError(
            f"{table.path}: all {n_answers:,} answers are unusable, as each has {_UNUSABLE}. "
            "Nothing was imported. Fill in the numbers, and import the file again."
        )
    if table.others:
        say(f"{table.path}: these columns are stored, but not used: {', '.join(table.others)}")
    if apart := [name for name in table.others if name in varying]:
        say(
            f"Warning: some rows of one model and quantity differ in {', '.join(apart)}. They are "
            f"pooled, as repeats of one question. {table.keep_apart(apart)} To do that now, first "
            f"run: beliefs import --retract {table.path}"
        )
    return first_lines


def to_lines(table: AnswersTable, masker: Masker) -> Iterator[Line]:
    """Make each answer a response, whose text is its numbers as JSON and which keeps its cells."""
    n_seen: Counter[CellKey] = Counter()
    for answer in table.answers():
        n_seen[answer.cell] += 1
        index = n_seen[answer.cell] if answer.run_index is None else answer.run_index
        yield _line(answer, index, masker)


def _line(answer: TableAnswer, index: int, masker: Masker) -> Line:
    place, model_id, quantity_id = answer.cell
    levels = tuple(sorted(answer.quantiles))
    numbers = {level_key(level): answer.quantiles[level] for level in levels}
    fields = {
        "model_name": model_id,
        "quantity_id": quantity_id,
        "run_index": index,
        "raw_response": json.dumps({"quantiles": numbers}) if numbers else None,
    }
    is_usable = len(levels) >= FEWEST_LEVELS
    extras = {
        "levels_ppm": is_usable and levels != STANDARD_LEVELS and levels,
        "asked_at": answer.asked_at,
        "row": answer.row,
        "further_rows": list(map(json.loads, answer.further_rows)),
    }
    columns = {
        "model_id": model_id,
        "quantity_id": quantity_id,
        "run_index": index,
        "prompt_hash": None,
        "kind": None,
        "is_answered": bool(numbers),
        "record": masker.mask(json.dumps(fields | {k: v for k, v in extras.items() if v})),
    }
    # A row is known by its values, so that the file saved in another way adds nothing.
    problem = None if is_usable else _UNUSABLE
    return Line("responses", answer.line, place, json.dumps(fields), columns, problem)


def identity_of(record: str) -> str:
    """Return what identifies a stored answer of a table, as `_line` made it."""
    fields = json.loads(record)
    names = ("model_name", "quantity_id", "run_index", "raw_response")
    return json.dumps({name: fields[name] for name in names})
