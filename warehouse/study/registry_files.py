"""Read and write the file of a registry."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from warehouse.errors import StudyError
from warehouse.files import check_free, replacing
from warehouse.study.registries import WITH_OPTIONS, Entry, Persona, Renamable
from warehouse.study.registries.fields import TRUTH_WORDS, fold, normal_forms
from warehouse.study.sheets import Row, Sheet, column_name, is_blank, is_number, open_sheet
from warehouse.study.splicing import CsvText
from warehouse.study.texts import as_csv, decode, read_text
from warehouse.study.traits import OTHER_MARKS, respelled, with_numeric_traits

MOST_ROWS = 100_000
E = TypeVar("E", bound=Entry)


def read_registry(path: Path, kind: type[E]) -> list[E]:
    """Read and validate a registry, keeping the order of its rows."""
    sheet = _registry_sheet(path, kind)
    entries: dict[tuple[str, ...], E] = {}
    first_lines: dict[tuple[str, ...], int] = {}
    for row in sheet.rows:
        values = _values(sheet, respelled(sheet, row) if kind is Persona else row, kind)
        entry = validate(kind, values, f"{path}, line {row.line}")
        key = tuple(fold(getattr(entry, column) or "") for column in kind.key)
        if (first := first_lines.setdefault(key, row.line)) == row.line:
            entries[key] = entry
        elif joined := _joined(entries[key], entry):
            entries[key] = joined
        else:
            raise sheet.error(
                row, f"{' '.join(key).strip()!r} is on line {first} too. Keep one row."
            )
    return [_with_other_forms(entry) for entry in entries.values()]


def _joined(first: E, second: E) -> E | None:
    """Join two rows that agree and whose ids differ only in Unicode form, or return None."""
    if not (isinstance(first, Renamable) and isinstance(second, Renamable)):
        return None
    ours, theirs = (  # --register repeats the id as the name
        {name: cell for name, cell in to_cells(entry).items() if cell not in (entry.id, "none")}
        for entry in (first, second)
    )
    if first.id.casefold() == second.id.casefold() or ours | theirs != theirs | ours:
        return None
    update = {name: getattr(second, name) for name in theirs if name in second.columns()}
    update["labels"] = first.labels | {n: cell for n, cell in second.labels.items() if cell}
    update["former_ids"] = (*first.former_ids, *second.former_ids, second.id)
    return first.model_copy(update=update)


def _with_other_forms(entry: E) -> E:
    """Let a row claim the answers that were stored under another Unicode form of its id."""
    if not isinstance(entry, Renamable) or "".join(ids := (entry.id, *entry.former_ids)).isascii():
        return entry
    forms = dict.fromkeys([*ids, *(form for name in ids for form in normal_forms(name))])
    return entry.model_copy(update={"former_ids": tuple(forms)[1:]})


def _required(kind: type[Entry]) -> list[str]:
    return [name for name in kind.columns() if kind.model_fields[name].is_required()]


def _registry_sheet(path: Path, kind: type[Entry]) -> Sheet:
    columns = kind.columns()
    sheet = open_sheet(path, _required(kind) or columns[:1], MOST_ROWS)
    known = [name for name in columns if name in sheet.columns or name not in kind.later_columns]
    sheet.check_columns(known, "labels" in kind.model_fields, kind.synonyms)
    if kind is Persona:
        traits = [name for name in sheet.columns if name not in columns]
        return with_numeric_traits(sheet, list(sheet.rows), traits)
    numeric = [name for name in columns if _is_numeric(kind, name)]
    return replace(sheet, numeric=[*numeric, *kind.figures])


def line_of(path: Path, entry: Entry) -> int:
    """Return the line of a registry on which an entry's row starts."""
    kind = type(entry)
    key = tuple(column_name(getattr(entry, column)) for column in kind.key)
    rows = _registry_sheet(path, kind).rows
    return next(
        row.line for row in rows if key == tuple(column_name(row.cells[c]) for c in kind.key)
    )


def place_of_setting(path: Path, name: str) -> str:
    """Name study.toml, with the line of a setting if it has one."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if column_name(line.partition("=")[0]) == name:
            return f"{path}, line {number}"
    return str(path)


def validate(kind: type[E], values: dict[str, Any], place: str | Path) -> E:
    """Build an entry, or say what is wrong at `place`. Values are not echoed: one may be a key.

    A path is that of study.toml, where the setting's line is looked up.
    """
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        field = "".join(map(str, problem["loc"][:1]))
        advice = {
            "missing": "is empty. Fill it in, or delete the row",
            "extra_forbidden": f"is not a setting. Use only: {', '.join(kind.columns())}",
            "bool_parsing": "should be true or false",
            "string_pattern_mismatch": "should be an address starting with http:// or https://",
        }.get(problem["type"], re.sub(r"^(Input|Value error,) ", "", problem["msg"]))
        if isinstance(place, Path):
            place = place_of_setting(place, field)
        raise StudyError(f"{place}: {f'{field} {advice}'.strip()}.") from None


def _values(sheet: Sheet, row: Row, kind: type[Entry]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    has_options = "options" in row.cells and column_name(row.cells.get("kind", "")) in WITH_OPTIONS
    for column, text in row.cells.items():
        if column not in kind.columns():
            values.setdefault("labels", {})[column] = text or None
        elif text and datetime in field_types(kind, column):
            values[column] = sheet.moment(row, column)
        elif (column in ("options", "true_value") and has_options) or (
            column == "true_value" and text.casefold() in TRUTH_WORDS
        ):
            values[column] = text
        elif column == "true_value" and not (is_blank(text) or is_number(text)):
            raise sheet.error(
                row,
                f"true_value is {text[:40]!r}. Write a plain number, or yes or no for an event. "
                "For an option, fill in kind and options. To leave the question unscored, empty "
                "the cell.",
            )
        elif not _is_numeric(kind, column):
            if text:
                values[column] = _figure(sheet, row, column) if column in kind.figures else text
        elif not (column.endswith("_support") and re.fullmatch(r"(?i)[-+−]?(inf(inity)?|∞)", text)):
            number = sheet.number(row, column, is_whole=int in field_types(kind, column))
            if number is not None or kind.model_fields[column].is_required():
                values[column] = number
    return values


def _figure(sheet: Sheet, row: Row, column: str) -> str:
    """Respell a stated figure with a decimal point, keeping its digits. Leave a name as it is."""
    figure = re.fullmatch(
        r"([<>]?)\s*([-+−–]?\$?[.,]?\d[\d\s.,'’]*?(?:[eE][-+−]?\d+)?)\s*(%?)", row.cells[column]
    )
    if not figure:
        return row.cells[column]
    number = sheet.number(Row(row.line, {column: figure[2]}), column)
    text = re.sub(r"[\s'’$]", "", figure[2]).replace("−", "-").replace("–", "-").lower()
    for plain in (text.replace(",", ""), text.replace(".", "").replace(",", ".")):
        if plain.count(".") < 2 and number is not None and float(plain) == number:
            return f"{figure[1]}{plain}{figure[3]}"
    return row.cells[column]


def _is_numeric(kind: type[Entry], column: str) -> bool:
    """A confidence is read by its own rule, since it may have a percent sign."""
    return column != "confidence" and bool(field_types(kind, column) & {int, float})


@cache
def field_types(kind: type[Entry], column: str) -> set[Any]:
    """Return the classes that a column's annotation names: float and None, for example."""
    return _types(kind.model_fields[column].annotation)


def _types(annotation: Any) -> set[Any]:
    if getattr(annotation, "__origin__", None) in (tuple, dict):
        return {annotation}
    parts = [part for part in get_args(annotation) if not isinstance(part, BaseModel | str)]
    return {annotation} if isinstance(annotation, type) else set().union(*map(_types, parts))


def to_cells(entry: Entry) -> dict[str, str]:
    """Return an entry as the cells of a row, leaving out what is at its default."""
    cells = entry.model_dump(exclude_defaults=True)
    if "true_option" in cells:
        cells["true_value"] = cells.pop("true_option")
    labels = {name: text for name, text in cells.pop("labels", {}).items() if text}
    return {name: to_cell(value) for name, value in cells.items()} | labels


def to_cell(value: Any) -> str:
    if isinstance(value, tuple):
        return ";".join(map(str, value))
    if isinstance(value, float):  # 1.234 would be ambiguous in a file that has decimal commas
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value).removesuffix(".0"))
    return "none" if value is None else str(value)


def write_registry(path: Path, kind: type[E], entries: Sequence[E]) -> None:
    """Write entries as a clean CSV file, with the required columns and those that they fill."""
    rows = [to_cells(entry) for entry in entries]
    filled = {*_required(kind), *kind.key, *(name for row in rows for name in row)}
    columns = [name for name in kind.columns() if name in filled]
    cells = ([row.get(name, "") for name in columns] for row in rows)
    _replace(path, as_csv([columns, *cells]).encode())


def amend_registry(
    path: Path, kind: type[Entry], rows: Sequence[Mapping[str, str]], overwrite: bool = False
) -> None:
    """Add rows, or fill cells of the rows with their ids. Every other byte of the file stays."""
    if not path.exists() or not path.stat().st_size:
        write_registry(path, kind, [])
    check_encoding(path, rows)
    sheet, content = _registry_sheet(path, kind), path.read_bytes()
    if kind is Persona and sheet.separator != ",":  # a new trait may be a number too
        new = {name for row in rows for name in row} - {*sheet.columns, *kind.columns()}
        sheet = replace(sheet, numeric=[*sheet.numeric, *new])
    rows = [_in_style_of(sheet, row) for row in rows]
    given = {_key(kind, row): row for row in rows}
    named = (name for row in rows for name, text in row.items() if text)
    added = list(dict.fromkeys(name for name in named if name not in sheet.columns))
    records = list(sheet.all_records)
    columns = [*sheet.all_columns, *added]
    # Rows may end in more empty cells than the header has, but only if all of them do.
    width = max(len(columns), *(len(cells) for _, cells in records))

    changes: dict[int, dict[int, str]] = {}
    for line, cells in records:
        if cells == records[0][1]:  # the header, which files that were joined repeat
            changes[line] = {columns.index(name): name for name in added}
            continue
        written = dict(zip(sheet.all_columns, cells, strict=False))
        changes[line] = {columns.index(name): "" for name in added}
        for name, cell in given.pop(_key(kind, written), {}).items():
            is_free = overwrite or not written.get(name)
            if is_free and name not in kind.key and cell != written.get(name, ""):
                changes[line][columns.index(name)] = cell
    required = dict.fromkeys(_required(kind), "none")
    new_rows = [
        [(required | dict(row)).get(name, "") for name in columns] + [""] * (width - len(columns))
        for row in given.values()
    ]
    _, encoding = decode(content)
    text = CsvText(content.decode(encoding, "surrogateescape"), sheet.separator, sheet.header_line)
    amended = text.spliced(changes, records[-1][0], new_rows)
    _replace(path, amended.encode(encoding, "surrogateescape"))


def check_encoding(path: Path, rows: Iterable[Mapping[str, str]]) -> None:
    """Refuse to add letters that a file's encoding does not have."""
    _, encoding = decode(path.read_bytes() if path.exists() else b"")
    for text in (text for row in rows for cell in row.items() for text in cell):
        try:
            text.encode(encoding)
        except UnicodeEncodeError:
            raise StudyError(
                f"{path} is not saved as Unicode, so {text[:60]!r} cannot be added to it. Save it "
                'as UTF-8 ("CSV UTF-8" in Excel), and run this again.'
            ) from None


def _key(kind: type[Entry], cells: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(fold(cells.get(column, "")) for column in kind.key)


def _in_style_of(sheet: Sheet, cells: Mapping[str, str]) -> dict[str, str]:
    """Give numbers the file's decimal mark. Spreadsheets separate by ; where that is a comma."""
    marks = sheet.decimal_marks
    has_commas = marks == {","} or (not marks and sheet.separator == ";")
    numeric = set(sheet.numeric) - ({"true_value"} if cells.get("options") else set())
    return {
        name: text.translate(OTHER_MARKS)
        if has_commas and name in numeric and is_number(text)
        else text
        for name, text in cells.items()
    }


def _replace(path: Path, content: bytes) -> None:
    check_free([path])
    with replacing(path) as draft:
        draft.write_bytes(content)
